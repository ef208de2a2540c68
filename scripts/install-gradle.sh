#!/usr/bin/env bash
# install-gradle.sh FOLDER VERSION: puts Gradle in FOLDER/bin. It runs on the JDK that is installed.
set -euo pipefail
. scripts/lib.sh
folder=$PWD/$1 version=$2

if has micromamba && micromamba create --quiet --yes --no-deps --prefix "$folder" --override-channels --channel conda-forge "gradle=$version"; then
  exit 0
fi
say "Downloading Gradle $version."
mkdir -p "$folder/bin"
curl --fail --silent --show-error --location --output "$folder/gradle.zip" "https://services.gradle.org/distributions/gradle-$version-bin.zip"
python3 -m zipfile --extract "$folder/gradle.zip" "$folder"
rm "$folder/gradle.zip"
chmod +x "$folder/gradle-$version/bin/gradle"
ln -sf "../gradle-$version/bin/gradle" "$folder/bin/gradle"
