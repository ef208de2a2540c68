#!/usr/bin/env bash
# install-golangci-lint.sh VERSION FOLDER: puts that version in FOLDER/bin, the quickest way there is.
set -euo pipefail
. scripts/lib.sh
version=$1 folder=$PWD/$2

if has golangci-lint && [ "$(golangci-lint version --short 2>/dev/null)" = "$version" ]; then
  mkdir -p "$folder/bin"
  exec cp "$(command -v golangci-lint)" "$folder/bin/"
fi
if has micromamba && micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "golangci-lint=$version"; then
  exit 0
fi
say "Building golangci-lint $version. This takes a few minutes, once."
GOBIN=$folder/bin CGO_ENABLED=0 GOTOOLCHAIN=$(go env GOVERSION | cut -d ' ' -f 1)+auto \
  go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
