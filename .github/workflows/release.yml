# Packs the tarballs for each platform, and keeps them as artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pack:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container sets the oldest glibc that the binaries run on.
          - { platform: linux-x64, runner: ubuntu-24.04, container: "node:20-bookworm" }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: "node:20-bookworm" }
          - { platform: darwin-arm64, runner: macos-15, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: apt-get update && apt-get install -y --no-install-recommends llvm-22-dev
      - if: runner.os == 'macOS'
        uses: actions/setup-node@v4
        with:
          node-version: 20
      - if: runner.os == 'macOS'
        run: brew install llvm@22 zstd
      - run: npm run release
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: release/*.tgz
          if-no-files-found: error

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
        platform: [linux-x64, linux-arm64, darwin-arm64]
        include:
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-arm64, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.platform }}
      - run: npm install --ignore-scripts ./*.tgz
      - name: Require the platform package's libLLVM
        shell: bash
        run: npx lanewise doctor --json | tee /dev/stderr | jq --exit-status '.llvm.path | contains("@lanewise/llvm-")'
      - run: npx lanewise selftest --device cpu --timeout 300
