#!/bin/bash
# Writes each *.log here again, by running the real framework. Run `make frameworks` first.
set -u
here=$(cd "$(dirname "$0")" && pwd)
root=$(git -C "$here" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$here"/*/ "$work"
cp "$root/examples/selenium-java/pom.xml" "$work/maven"
ln -s "$root/node_modules" "$work/node_modules"
export PATH="$root/.tools/frameworks/bin:$root/node_modules/.bin:$PATH" CI=true FORCE_COLOR=1

record() {
	local log=$1 folder=$2
	shift 2
	(cd "$work/$folder" && "$@" 2>&1) | sed "s|$work|/ci|g; s|$root|/ci|g" >"$here/$log.log"
}

for reporter in list line dot github; do
	record "playwright-$reporter" playwright node "$root/node_modules/@playwright/test/cli.js" test --retries=1 --workers=1 --reporter=$reporter
done
record pytest pytest pytest -p no:playwright --junitxml=junit.xml
record robot robot robot --consolecolors on .
record robot-dotted robot robot --dotted .
record mocha mocha mocha cart.cjs
record surefire maven mvn --batch-mode test -Dsurefire.rerunFailingTestsCount=1 -DtrimStackTrace=true
sed -i '/^.*\[INFO\] Download/d' "$here/surefire.log"
sed "s|$work|/ci|g; s| hostname=\"[^\"]*\"||" "$work/pytest/junit.xml" >"$here/pytest.xml"
