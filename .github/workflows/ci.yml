name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Debian 12 packages every libLLVM that the tests run on.
    container:
      image: node:20-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v4
      # A test installs the package from this checkout, which belongs to the runner's user.
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  macos:
    # Apple silicon, with a virtual Metal GPU.
    runs-on: macos-15
    timeout-minutes: 90
    env:
      LANEWISE_TEST_DEVICES: cpu,reference,metal
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: brew install llvm@22
      - id: setup
        run: npm run setup
      - name: Require LLVM and Accelerate
        run: node dist/cli.js doctor --json | tee /dev/stderr | jq --exit-status '.llvm and .blas'
      - name: Self-test
        run: node dist/cli.js selftest --timeout 300
      - name: Conformance suite
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        run: npm test -- --dir test/conformance
      # With CI set, a missing stand-in is a failure, and they run only on Linux.
      - name: Other tests
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        run: env -u CI npm test -- --exclude 'test/conformance/**' --exclude 'test/stand-ins/**'
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: macos-selftest
          path: lanewise-selftest.json
          if-no-files-found: ignore
