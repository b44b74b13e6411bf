name: Checks

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 22
          package-manager-cache: false
      - name: Lint, build and test
        if: runner.os != 'Windows'
        run: .ci/run
      # Much of the test suite needs a POSIX shell, so on Windows the smoke script stands in for it.
      - name: Lint and build
        if: runner.os == 'Windows'
        run: npm run lint && npm run build
      - name: Smoke-test the binary
        run: node scripts/check/smoke.mjs dist/perseus${{ runner.os == 'Windows' && '.exe' || '' }}
      - name: Install from the tarball and from git
        if: runner.os == 'Linux'
        run: scripts/check-package
