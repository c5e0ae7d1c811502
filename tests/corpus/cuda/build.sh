#!/bin/sh
# Compiles each .cu file here with nvcc, and takes this machine's folders out of the line tables.
set -eu
cd "$(dirname "$0")"
compile() {
  nvcc -ptx -lineinfo -arch="$2" "$1.cu" -o - |
    sed -E "/^\t\.file/ { s|\"[^\"]*/include/|\"/usr/local/cuda/include/|; s|\"[^\"]*/$1.cu\"|\"$1.cu\"|; }" >"$1.ptx"
}
compile faults sm_75
compile ampere sm_80
compile undefined sm_75
compile endless sm_75
compile ordering sm_90
compile limits sm_75
