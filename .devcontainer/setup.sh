#!/usr/bin/env bash
# setup.sh BIN: builds warplab, puts it in the folder BIN, and gets the course ready.
set -euo pipefail
bin=$(realpath "${1:?name a folder on the PATH}")
cd "$(dirname "$0")/.."

# This profile builds sooner than the release one, and optimises the simulator all the same.
cargo build --locked -p host
install target/debug/warplab "$bin"
"$bin/warplab" toolchain install --light
"$bin/warplab" learn init

# The first kernel also compiles cuda_std, which no learner should wait for.
"$bin/warplab" learn verify first_index
echo "Ready. Run: warplab learn watch"
