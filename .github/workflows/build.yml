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
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      NAME: tengen-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked
      - run: cargo install --locked --path . --root "$NAME" --no-track
      - run: mkdir dist && cp -r README.md LICENSE docs "$NAME"
      - if: runner.os != 'Windows'
        run: tar -czf "dist/$NAME.tar.gz" "$NAME"
      - if: runner.os == 'Windows'
        run: 7z a "dist/$NAME.zip" "$NAME" && cargo entry
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  release:
    if: github.ref_type == 'tag'
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
