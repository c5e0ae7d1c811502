#!/bin/bash
# Compiles conformance/rust with the light compiler, to conformance/light.
set -euo pipefail
cd "$(dirname "$0")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
# A copy, so that the crate keeps the full compiler's PTX.
cp -r conformance/rust/{Cargo.toml,src} "$copy"
WARPLAB_COMPILER=light cargo run --quiet -p host -- build "$copy"
for ending in ptx json; do
  cp "$copy/ptx/rust.$ending" "conformance/light/light.$ending"
done
