"""`driver_client.py KERNEL SIZE LIVE RUNS`, under `warplab exec`, launches a kernel of scattered.ptx.

It prints a hash of what the first launch wrote, and then the seconds of each launch. LIVE other
buffers are allocated meanwhile.
"""

import array
import ctypes
import hashlib
import sys
import time
from pathlib import Path

BLOCK = 256
PTX = Path(__file__).parent / "kernels/scattered.ptx"
DRIVER = ctypes.CDLL("libcuda.so.1")


def call(function: str, *arguments: object) -> None:
    if code := DRIVER[function](*arguments):
        sys.exit(f"{function} returned {code}")


def upload(data: bytes) -> ctypes.c_uint64:
    address, size = ctypes.c_uint64(), ctypes.c_size_t(len(data))
    call("cuMemAlloc_v2", ctypes.byref(address), size)
    call("cuMemcpyHtoD_v2", address, data, size)
    return address


def main() -> None:
    kernel, (size, live, runs) = sys.argv[1], map(int, sys.argv[2:])
    context, module, function = (ctypes.c_void_p() for _ in range(3))
    call("cuInit", 0)
    call("cuCtxCreate_v2", ctypes.byref(context), 0, 0)
    call("cuModuleLoadData", ctypes.byref(module), PTX.read_bytes())
    call("cuModuleGetFunction", ctypes.byref(function), module, kernel.encode())
    for _ in range(live):
        call("cuMemAlloc_v2", ctypes.byref(ctypes.c_uint64()), ctypes.c_size_t(256))

    values = array.array("f", (index * index % 1009 / 7 for index in range(size))).tobytes()
    lengths = {"gather": [size], "histogram": [256], "atomic_sum": [1], "relax": [size, 1]}[kernel]
    outputs = [upload(bytes(4 * length)) for length in lengths]
    arguments = [upload(values), *outputs, ctypes.c_uint64(size)]
    pointers = (ctypes.c_void_p * len(arguments))(*map(ctypes.addressof, arguments))

    def launch() -> float:
        start = time.perf_counter()
        shape = (-(-size // BLOCK), 1, 1, BLOCK, 1, 1)
        call("cuLaunchKernel", function, *shape, 0, None, pointers, None)
        call("cuCtxSynchronize")
        return time.perf_counter() - start

    launch()
    written = hashlib.sha256()
    for address, length in zip(outputs, lengths, strict=True):
        result = ctypes.create_string_buffer(4 * length)
        call("cuMemcpyDtoH_v2", result, address, ctypes.c_size_t(4 * length))
        written.update(result.raw)
    print("launches:", written.hexdigest(), *(launch() for _ in range(runs)), flush=True)


if __name__ == "__main__":
    main()
