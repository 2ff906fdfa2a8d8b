name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux-x86_64, target: x86_64-unknown-linux-musl }
          - { os: windows-2025, name: windows-x86_64, target: x86_64-pc-windows-msvc }
          - { os: macos-26, name: macos-arm64, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      NAME: tengen-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - run: cargo test --locked --target ${{ matrix.target }}
      - run: cargo install --locked --path . --target ${{ matrix.target }} --root "$NAME" --no-track
      - run: mkdir dist && cp -r README.md LICENSE docs "$NAME"
      - if: runner.os != 'Windows'
        run: tar -czf "dist/$NAME.tar.gz" "$NAME"
      - if: runner.os == 'Windows'
        run: |
          for exe in "$NAME"/bin/*.exe; do cargo entry --check "$exe"; done
          7z a "dist/$NAME.zip" "$NAME"
          cargo entry
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: dist/*

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: cargo site tengen-site && zip -r tengen-site.zip tengen-site
      - uses: actions/upload-artifact@v7
        with:
          name: tengen-site
          path: tengen-site.zip
      - uses: actions/upload-pages-artifact@v4
        with:
          path: tengen-site

  pages:
    if: github.ref == 'refs/heads/main'
    needs: [check, site]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    concurrency: pages
    steps:
      - uses: actions/deploy-pages@v4

  release:
    if: github.ref_type == 'tag'
    needs: [check, build, site]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: tengen-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
