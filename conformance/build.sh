#!/bin/bash
# Compiles the CUDA C++ kernels to conformance/ptx with each nvcc given, oldest first.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: conformance/build.sh NVCC..." >&2; exit 2; }
cd "$(dirname "$0")/cuda"
for nvcc in "$@"; do
  major=$("$nvcc" --version | sed -n 's/.*release \([0-9]*\)\..*/\1/p')
  "$nvcc" -ptx -std=c++17 -arch=sm_80 kernels.cu -o "../ptx/nvcc$major.ptx"
done
"$nvcc" -ptx -std=c++17 -arch=sm_80 maths.cu -o ../ptx/maths.ptx
for sm in 80 90; do
  "$nvcc" -ptx -std=c++17 -arch="sm_$sm" ampere.cu -o "../ptx/ampere$sm.ptx"
done
