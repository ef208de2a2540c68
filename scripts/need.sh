#!/usr/bin/env bash
# need.sh [go] [cc] [node] [chromedriver] [maven] [bubblewrap] [postgres] [xvfb]: fails with the remedy when a prerequisite is missing.
set -euo pipefail
. scripts/lib.sh

for tool in "$@"; do
  case $tool in
    go)
      has go || die "Go is not on PATH. Install Go $(sed -n 's/^go //p' go.mod) or later."
      ;;
    cc)
      [ "$(go env CGO_ENABLED)" = 1 ] && has "$(go env CC | cut -d ' ' -f 1)" ||
        die "darn's source parser needs cgo. Install gcc or clang, and do not set CGO_ENABLED=0."
      ;;
    node)
      has node && has npm || die "Node.js or npm is not on PATH. Install Node.js 20.19 or later."
      node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major > 20 || major == 20 && minor >= 19 ? 0 : 1)' ||
        die "Node.js $(node --version) is too old. Install 20.19 or later."
      ;;
    chromedriver)
      has "${CHROMEDRIVER_BIN:-chromedriver}" || apt_install chromium-driver ||
        die "chromedriver is not on PATH. Install the one for your browser, or set CHROMEDRIVER_BIN."
      ;;
    maven)
      { has mvn && has javac; } || apt_install default-jdk-headless maven || die "Maven or javac is not on PATH. Install Maven and a JDK, 11 or later."
      ;;
    bubblewrap)
      has bwrap || apt_install bubblewrap || die "bwrap is not on PATH. Install bubblewrap, which needs Linux."
      ;;
    postgres)
      has initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || apt_install postgresql ||
        die "PostgreSQL's initdb is not on PATH. Install PostgreSQL 14 or later; the tests start a server of their own."
      ;;
    xvfb)
      [ "$(uname)" != Linux ] || { has Xvfb && /sbin/ldconfig -p | grep libgtk-3 >/dev/null; } || apt_install xvfb libgtk-3-0 ||
        die "Cypress needs Xvfb and GTK 3. Install them."
      ;;
    *) die "need.sh does not know $tool." ;;
  esac
done
