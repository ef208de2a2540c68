#!/usr/bin/env bash
# Repairs the example shop's tests, and draws the pull request as docs/pull-request.png. `make picture` runs it.
set -euo pipefail

work=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null; rm -rf "$work"' EXIT

npm install --silent --no-save --ignore-scripts --prefix .tools/picture github-markdown-css@5.9.0

# The app's change is a commit, so that the pull request can name the lines behind each edit.
commit() {
  cp -R "examples/shop/$1/." "$work/shop"
  git -C "$work/shop" add --all
  git -C "$work/shop" -c user.name=darn -c user.email=darn@example.com commit --quiet --no-gpg-sign --message "$1"
}
git init --quiet "$work/shop"
for version in v1 v2; do
  commit $version
  mkfifo "$work/$version"
  node examples/shop/serve.mjs $version 0 >"$work/$version" &
  servers+=($!)
  read -r "url_$version" <"$work/$version"
done
npm ci --silent --prefix "$work/shop"

# It exits 1, since one test shows a bug.
# shellcheck disable=SC2154
./darn heal "$work/shop" --url "$url_v2" --base-url "$url_v1" --base HEAD~1 --screenshots --json .tools/picture/result.json || [ $? = 1 ]
go run ./app/internal/message/picture .tools/picture/result.json .tools/picture/node_modules/github-markdown-css/github-markdown-light.css docs/pull-request.png
