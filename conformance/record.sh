#!/bin/bash
# Runs the conformance set on this machine's GPU and rewrites conformance/recorded: all of it,
# or the files named, as in `record.sh halves nvcc13`.
set -euo pipefail
cd "$(dirname "$0")/.."
WARPLAB_RECORD="${*:-all}" cargo test -p host --test cli conformance::gpu::recordings -- --ignored
