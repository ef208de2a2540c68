#!/usr/bin/env bash
# install-helm.sh VERSION FOLDER: puts a release of that minor version in FOLDER/bin, the quickest way there is.
set -euo pipefail
. scripts/lib.sh
version=$1 folder=$PWD/$2

if has helm && [[ $(helm version --short 2>/dev/null) == "v$version."* ]]; then
  mkdir -p "$folder/bin"
  exec cp "$(command -v helm)" "$folder/bin/"
fi
if has micromamba && micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "kubernetes-helm=$version"; then
  exit 0
fi
say "Building Helm $version. This takes a few minutes, once."
GOBIN=$folder/bin CGO_ENABLED=0 GOTOOLCHAIN=$(go env GOVERSION | cut -d ' ' -f 1)+auto go install "helm.sh/helm/v4/cmd/helm@v$version"
