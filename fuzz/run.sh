#!/bin/bash
# run.sh [SECONDS [TARGET...]]: fuzzes each of our parsers, or those named. Needs a C++ compiler and Python.
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:-90}
[ $# -gt 1 ] || set -- "$seconds" fuzz_targets/*.rs

seed() { mkdir -p "corpus/$1" && cat >"corpus/$1/$2"; }
for file in ../tests/exec/api/*.fatbin; do seed fatbin "${file##*/}" <"$file"; done
seed ptx sample <../crates/ptx/tests/reader/sample.ptx
printf 'x;y\r\n"1,5";-2e3\r\n# note\r\nnan;inf\r\n' | seed data table
printf '1, 2, 3\n4, 5, 6\n' | seed data plain
header="{'descr': '<i2', 'fortran_order': True, 'shape': (2, 2), }"
printf '\x93NUMPY\x01\x00\x3b\x00%s\nabcdefgh' "$header" | seed data array
printf 'slice:f32:4x2^3=0x1_0' | seed typed argument
printf '*s[t - 1..p.x.len()]' | seed typed expression
printf 'a_LATE_1_200_k.rs|#[kernel] fn guard()\nb_2_assignsubmission_file/02_guard.rs|/**/\n' | seed export labels
printf 'L_1_a_attempt_2026-10-01-10-00-00_k.rs|#[kernel] fn guard(r#""#\nx/b/../c.zip|\n' | seed export paths
python3 -m zipfile -c corpus/export/archive ../exercises/02_guard
printf 'if x < n && !(x %% 2 == 0) { thread::block_idx().y << 0x1f } else { x.div_ceil(3) }' | seed formula choice
grep '^v=' ../crates/playground/tests/links-1.txt | split -l 1 - corpus/formula/link-
for command in initialize launch; do
  request="{\"seq\":1,\"command\":\"$command\",\"arguments\":{\"linesStartAt1\":true}}"
  printf 'Content-Length: %d\r\n\r\n%s' "${#request}" "$request" | seed dap "$command"
done

# libFuzzer's coverage, with no sanitizer: that needs a nightly compiler, and no parser has unsafe code.
flags=(--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module)
for option in level=4 inline-8bit-counters pc-table trace-compares; do
  flags+=("-Cllvm-args=-sanitizer-coverage-$option")
done
host=$(rustc --print host-tuple)
RUSTFLAGS=${flags[*]} cargo build --release --target "$host" --target-dir target

for target in "${@:2}"; do
  target=$(basename "$target" .rs)
  mkdir -p "corpus/$target" "artifacts/$target"
  "target/$host/release/$target" "corpus/$target" -artifact_prefix="artifacts/$target/" \
    -max_total_time="$seconds" -timeout=5 -max_len=4096
done
