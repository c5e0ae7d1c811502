name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install --profile minimal --no-self-update
      - run: cargo test --workspace --locked --no-fail-fast
      - run: .ci/quickstart
      # `.ci/rustup` does the same against a local distribution.
      - name: Set up the light compiler with rustup, and edit a new project
        run: cargo test --workspace --locked --test cli -- --ignored new_user::new_an_edit

  everything:
    name: Lint, rebuild the PTX and install
    runs-on: ubuntu-latest
    # The tested route to the kernel compiler builds rustc from Debian 12's source package.
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Prepare the container
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update
          apt-get install --yes --no-install-recommends python3-pip python3-venv zstd
          rustup toolchain install --profile minimal --no-self-update
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - uses: actions/setup-node@v6
        with:
          node-version: 22

      # Saved before the checks, so that a failing one does not cost the next run an installation.
      - id: compilers
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/warplab
          key: compilers-${{ hashFiles('crates/toolchain/assets/**', 'crates/toolchain/builder/**', 'crates/toolchain/src/install/**', 'crates/toolchain/src/amend/**', 'crates/cuda-std/src/**') }}
          restore-keys: compilers-
      - name: Install the kernel compilers
        run: |
          cargo run --locked -p host -- toolchain install --from-source
          cargo run --locked -p host -- toolchain install --from-source --light
      - if: steps.compilers.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/warplab
          key: ${{ steps.compilers.outputs.cache-primary-key }}

      - run: .ci/run
