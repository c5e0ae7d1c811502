# A tag makes a draft release. Started by hand, it only builds and tries the archives.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    name: Build and try on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old C library, so that the binary starts on more systems.
          - { os: ubuntu-latest, container: "rust:1.95.0-bookworm" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: matrix.container
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup toolchain install --profile minimal --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: .ci/release
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ runner.os }}
          path: target/dist
          if-no-files-found: error

  # The one job that may write, and it runs none of the repository's code.
  draft:
    name: Draft the release
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          shopt -s nullglob
          files=("warplab-${GITHUB_REF_NAME#v}"-*)
          if [ "${#files[@]}" -eq 0 ]; then
            echo "::error::The tag $GITHUB_REF_NAME is not the version in Cargo.toml"
            exit 1
          fi
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "${files[@]}"
