#!/usr/bin/env bash
# install-python-tools.sh FOLDER REQUIREMENT...: makes a virtual environment with those packages.
set -euo pipefail
. scripts/lib.sh
folder=$1
shift

find_python() {
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11 python3.10; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
      printf '%s\n' "$python"
      return
    fi
  done
  return 1
}

if ! python=$(find_python); then
  if has uv; then
    uv venv --quiet --allow-existing --python '>=3.10' "$folder"
    exec uv pip install --quiet --python "$folder" "$@"
  fi
  apt_install python3-venv && python=$(find_python) ||
    die "this needs Python 3.10 or later with venv. Install it (python3-venv on Debian and Ubuntu), or uv."
fi
"$python" -m venv --clear "$folder"
"$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
