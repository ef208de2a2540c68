#!/usr/bin/env bash
# Has Pynguin and EvoSuite write tests, enriches them from the example shop's traces, and prints the share replaced.
# Usage: JAVA8_HOME=JDK bench/enrich/run.sh ./darn [FOLDER]. What FOLDER holds from an earlier run is used again.
set -euo pipefail
darn=$(realpath "$1")
root=$PWD
: "${JAVA8_HOME:?must name a JDK 8, which EvoSuite needs; conda-forge has one as openjdk=8}"
mkdir -p "${2:-.tools/enrich}"
cd "${2:-.tools/enrich}"
cp -r "$root"/bench/enrich/{java,python} .

if [ ! -d traces ]; then
  cp -r "$root/examples/shop/v1" shop
  ln -sfn "$root/node_modules" shop/node_modules
  (cd shop && node node_modules/@playwright/test/cli.js test --trace on --reporter=line --output ../traces)
fi
if [ ! -d venv ]; then
  python3 -m venv venv
  venv/bin/pip install --quiet pynguin==0.48.0 pytest
fi
export PATH=$PWD/venv/bin:$PATH

for seed in 2 3 4; do
  if [ ! -d "python$seed" ]; then
    cp -r python "python$seed"
    (cd "python$seed" && touch pytest.ini && PYNGUIN_DANGER_AWARE=1 pynguin --project-path . --module-name shop --output-path . \
      --seed "$seed" --maximum-search-time 15 --assertion-generation SIMPLE)
  fi
  "$darn" enrich "python$seed/test_shop.py" --traces traces --json "Pynguin-$seed.json" >"Pynguin-$seed.txt"
done

if [ ! -d java/src/test ]; then
  mvn --quiet dependency:copy -Dartifact=org.evosuite:evosuite-master:1.0.6 -DoutputDirectory=.
  mkdir -p classes
  "$JAVA8_HOME/bin/javac" -d classes java/src/main/java/shop/*.java
  JAVA_HOME=$JAVA8_HOME "$JAVA8_HOME/bin/java" -jar evosuite-master-1.0.6.jar -target classes -seed 1 -Dsearch_budget=8 -Dtest_dir=java/src/test/java
fi
mkdir -p java/.mvn
echo "-Djvm=$JAVA8_HOME/bin/java" >java/.mvn/maven.config
for file in java/src/test/java/shop/*_ESTest.java; do
  name=EvoSuite-$(basename "$file" .java)
  "$darn" enrich "$file" --traces traces --json "$name.json" >"$name.txt"
done

python3 - <<'PYTHON'
import collections, json, pathlib
for generator in ("Pynguin", "EvoSuite"):
    found = [p for f in pathlib.Path().glob(generator + "-*.json") for p in json.loads(f.read_text())["placeholders"]]
    print(f"{generator}: {len(found)} placeholders, {sum('stand_in' in p for p in found)} replaced with stand-ins")
    for outcome, n in collections.Counter(p.get("stays", "replaced") for p in found).most_common():
        print(f"  {n:3} {n / len(found):4.0%} {outcome}")
PYTHON
