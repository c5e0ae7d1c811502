#!/bin/bash
# Fuzzes the readers of PTX, fatbins and data, for SECONDS each. Needs a nightly compiler and cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/ptx corpus/fatbin corpus/data
cp ../tests/exec/api/*.fatbin corpus/fatbin
cp ../crates/ptx/tests/reader/sample.ptx corpus/ptx
printf 'x;y\r\n"1,5";-2e3\r\n# note\r\nnan;inf\r\n' > corpus/data/table
printf '1, 2, 3\n4, 5, 6\n' > corpus/data/plain
header="{'descr': '<i2', 'fortran_order': True, 'shape': (2, 2), }"
printf '\x93NUMPY\x01\x00\x3b\x00%s\nabcdefgh' "$header" > corpus/data/array
# No reader has unsafe code, so a sanitizer would only slow the search.
for target in ptx fatbin data; do
  cargo +nightly fuzz run --sanitizer none "$target" -- -max_total_time="${1:-90}" -timeout=5 -max_len=4096
done
