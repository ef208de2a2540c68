#!/usr/bin/env bash
# Fails, naming them, if any of our Go files is not formatted.
set -euo pipefail
. scripts/lib.sh

files=$(find . \( -name node_modules -o -name testdata -o -name '.?*' \) -prune -o -name '*.go' -exec "$(go env GOROOT)/bin/gofmt" -l {} +)
[ -z "$files" ] || die "run gofmt -w on:"$'\n'"$files"
