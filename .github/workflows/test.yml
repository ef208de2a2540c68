name: Test
on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # On Debian, make test installs Chromium and the other programs itself. The sandbox's tests need namespaces.
    container:
      image: golang:1.26-bookworm
      options: --init --privileged --shm-size=2g
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test
