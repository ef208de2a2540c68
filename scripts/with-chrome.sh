#!/usr/bin/env bash
# with-chrome.sh COMMAND...: runs a command with CHROME_BIN set, installing a Chromium if there is none.
set -euo pipefail
. scripts/lib.sh

# A launcher for a missing snap, or a browser without its libraries, exists but does not start.
starts() { "$1" --version >/dev/null 2>&1; }

find_chrome() {
  local candidate
  for candidate in chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable \
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
    "/Applications/Chromium.app/Contents/MacOS/Chromium"; do
    if starts "$candidate"; then
      command -v "$candidate"
      return
    fi
  done
  local caches=("${XDG_CACHE_HOME:-${HOME:-}/.cache}/ms-playwright" "${HOME:-}/Library/Caches/ms-playwright")
  [ -z "${PLAYWRIGHT_BROWSERS_PATH:-}" ] || caches=("$PLAYWRIGHT_BROWSERS_PATH")
  local cache newest=
  for cache in "${caches[@]}"; do
    for candidate in "$cache"/chromium-*/chrome-linux*/chrome "$cache"/chromium-*/chrome-mac*/*.app/Contents/MacOS/*; do
      if [[ -z $newest || $candidate -nt $newest ]] && starts "$candidate"; then newest=$candidate; fi
    done
  done
  [ -n "$newest" ] && printf '%s\n' "$newest"
}

install_chrome() {
  apt_install chromium chromium-headless-shell fonts-liberation && return
  say "Downloading Playwright's Chromium."
  node node_modules/@playwright/test/cli.js install --no-shell chromium >&2 || return 1
  find_chrome >/dev/null ||
    die "Playwright's Chromium does not start. Install its libraries with \`npx playwright install-deps chromium\`, or set CHROME_BIN."
}

if [ -n "${CHROME_BIN:-}" ]; then
  starts "$CHROME_BIN" || die "CHROME_BIN is $CHROME_BIN, which does not start. Point it at a Chromium, or unset it."
  CHROME_BIN=$(command -v "$CHROME_BIN")
  [[ $CHROME_BIN == /* ]] || CHROME_BIN=$PWD/$CHROME_BIN
elif ! CHROME_BIN=$(find_chrome); then
  install_chrome && CHROME_BIN=$(find_chrome) ||
    die "no Chromium was found, and none could be installed. Install Chromium or Chrome, or set CHROME_BIN to one."
fi
export CHROME_BIN
exec "$@"
