#!/usr/bin/env bash
# dist.sh HELM [VERSION]: writes to dist/ an archive of darn for this machine, the chart, and their checksums.
set -euo pipefail
. scripts/lib.sh
helm=$1
version=${2:-$(git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo "v0.0.0-g$(git describe --always --dirty --exclude '*')")}
[[ $version =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || die "$version is no version. Give one, as in: make dist VERSION=v1.2.3"

name=darn-${version#v}-$(go env GOOS)-$(go env GOARCH)
rm -rf dist
mkdir -p "dist/$name"
go build -trimpath -ldflags "-s -w -X github.com/darn-ci/darn/app.release=$version" -o "dist/$name/darn" .
[ "$("dist/$name/darn" version)" = "darn $version" ] || die "the binary does not know its version."
cp -R LICENSE README.md docs "dist/$name"
"$helm" package --version "${version#v}" --app-version "$version" --destination dist charts/darn >/dev/null

cd dist
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
if has sha256sum; then sha256sum darn-*; else shasum -a 256 darn-*; fi | tee SHA256SUMS
