# Tests the kernels on the simulator and, if you have a runner with one, on a GPU.
#
# Repository variables (Settings > Secrets and variables > Actions > Variables):
#   WARPLAB_GIT  Required. The git URL to install Warplab from
#   WARPLAB_REV  The full hash of its commit to install. Without it, the newest
#   GPU_RUNNER   A label of your self-hosted runner, which needs Rust and an NVIDIA driver.
#                Without it, the GPU job is skipped
name: CI

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  simulator:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # GitHub may withhold variables from a fork's pull request. To check those, write the values here.
      WARPLAB_GIT: ${{ vars.WARPLAB_GIT }}
      WARPLAB_REV: ${{ vars.WARPLAB_REV }}
    steps:
      - name: Choose a Warplab
        id: versions
        run: |
          if [ -z "$WARPLAB_GIT" ]; then
            echo "::error::Set the repository variable WARPLAB_GIT to the git URL of Warplab. See .github/workflows/ci.yml"
            exit 1
          fi
          rev=${WARPLAB_REV:-$(git ls-remote -- "$WARPLAB_GIT" HEAD | head -n 1 | cut -f 1)}
          if [[ ! $rev =~ ^[0-9a-f]{40}$ ]]; then
            echo "::error::WARPLAB_GIT must be a git URL that this runner can read, and WARPLAB_REV a full commit hash"
            exit 1
          fi
          echo "warplab=$rev" >> "$GITHUB_OUTPUT"
          echo "rust=$(rustc --version)" >> "$GITHUB_OUTPUT"
          echo "$HOME/.warplab/bin" >> "$GITHUB_PATH"

      - uses: actions/cache/restore@v5
        id: warplab
        with:
          path: ~/.warplab
          key: warplab-${{ runner.os }}-${{ runner.arch }}-${{ steps.versions.outputs.warplab }}
      - name: Install Warplab
        if: steps.warplab.outputs.cache-hit != 'true'
        env:
          REV: ${{ steps.versions.outputs.warplab }}
        run: cargo install --locked --git "$WARPLAB_GIT" --rev "$REV" --root ~/.warplab host
      # Saved at once, so that a failing test does not cost another install.
      - uses: actions/cache/save@v5
        if: steps.warplab.outputs.cache-hit != 'true'
        with:
          path: ~/.warplab
          key: ${{ steps.warplab.outputs.cache-primary-key }}

      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cargo/registry
            target
          key: simulator-${{ steps.versions.outputs.rust }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}

      # If the committed PTX is stale, this sets up the light compiler, and the tests run on new PTX.
      - name: Compile the kernels
        run: warplab build kernels
      - name: Test on the simulator
        run: warplab exec --strict --junit "$RUNNER_TEMP/junit.xml" -- cargo test
      - name: Check that the committed PTX is that of the kernels' source
        run: |
          if [ -n "$(git status --porcelain kernels/ptx)" ]; then
            echo "::error::Run 'warplab build' on your machine, and commit kernels/ptx"
            exit 1
          fi
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: junit
          path: ${{ runner.temp }}/junit.xml
          if-no-files-found: ignore

  gpu:
    # Never for a pull request, whose code may be a fork's. A fork can also propose to edit this file,
    # so require approval for all external contributors, in Settings > Actions > General.
    if: vars.GPU_RUNNER != '' && (github.event_name == 'push' || github.event_name == 'workflow_dispatch')
    needs: simulator
    runs-on: [self-hosted, "${{ vars.GPU_RUNNER }}"]
    timeout-minutes: 30
    steps:
      - name: Look for the GPU and for Rust
        id: versions
        run: |
          nvidia-smi
          rust=$(rustc --version)
          echo "rust=$rust" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: target
          key: gpu-${{ runner.arch }}-${{ steps.versions.outputs.rust }}-${{ hashFiles('Cargo.lock', 'Cargo.toml') }}
      - name: Test on the GPU
        run: cargo test
