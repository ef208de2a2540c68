#!/usr/bin/env bash
# install-go-tool.sh FOLDER CONDA_PACKAGE GO_PACKAGE VERSION: puts a program in FOLDER/bin, the quickest way there is.
set -euo pipefail
. scripts/lib.sh
folder=$PWD/$1 conda=$2 package=$3 version=$4

if has micromamba && micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$conda=$version"; then
  exit 0
fi
say "Building ${package##*/} $version. This takes a few minutes, once."
GOBIN=$folder/bin CGO_ENABLED=0 GOTOOLCHAIN=$(go env GOVERSION | cut -d ' ' -f 1)+auto go install "$package@v$version"
