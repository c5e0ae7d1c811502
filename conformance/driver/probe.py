#!/usr/bin/env python3
"""Asks libcuda.so.1 what only a GPU can settle, and compares its answers with an H200's.

h200.txt has those, from driver 580. Each question runs in a process of its own, since a fault
ends a process's use of CUDA.
"""

import argparse
import ctypes
import struct
import subprocess
import sys
from collections.abc import Callable
from ctypes import addressof, byref, c_int, c_ubyte, c_uint64, c_void_p
from functools import cache
from pathlib import Path

# A GPU prints junk for these, or faults on the overrun. The simulator gives a finding and goes on.
FINDINGS = {
    "printf %zu",
    "printf %hhd",
    "printf %td %jd",
    "printf %*d %.*f",
    "printf %Lf",
    "printf 34 args",
    "shared far out of bounds",
    "local far out of bounds",
}
VPRINTF = ".extern .func (.param .b32 r) vprintf(.param .b64 x, .param .b64 y);"
MALLOC = ".extern .func (.param .b64 r) malloc(.param .b64 x);"
LOCAL_OVERRUN = """
    .local .align 4 .b8 l[16];
    mov.u64 %rd1, l; ld.u32 %r1, [%rd0]; cvt.u64.u32 %rd2, %r1; add.u64 %rd1, %rd1, %rd2;
    st.local.u32 [%rd1+65536], %r1; ld.local.u32 %r1, [%rd1+65536];
    ld.local.u32 %r2, [l]; add.u32 %r1, %r1, %r2; st.u32 [%rd0], %r1;
"""


@cache
def library() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: object) -> int:
    return int(getattr(library(), name)(*arguments))


def make(name: str, *arguments: object) -> tuple[int, c_uint64]:
    """For a function whose first argument receives its result."""
    result = c_uint64()
    return call(name, byref(result), *arguments), result


def module(body: str, top: str = "", bounds: str = "", more: str = "") -> str:
    return f""".version 7.8
        .target sm_70
        .address_size 64
        {top}
        .visible .entry k(.param .u64 p {more}) {bounds}
        {{
            .reg .b32 %r<9>; .reg .b64 %rd<9>; .reg .pred %p<3>;
            ld.param.u64 %rd0, [p];
            {body}
            ret;
        }}"""


def load(ptx: str) -> tuple[int, c_uint64]:
    code, loaded = make("cuModuleLoadData", ptx.encode())
    return (code, loaded) if code else make("cuModuleGetFunction", loaded, b"k")


def on_device() -> c_uint64:
    address = make("cuMemAlloc_v2", c_uint64(4096))[1]
    call("cuMemsetD8_v2", address, 0, c_uint64(4096))
    return address


def pinned() -> c_uint64:
    return make("cuMemAllocHost_v2", c_uint64(4096))[1]


def run(ptx: str, block: int = 1) -> object:
    code, kernel = load(ptx)
    if code:
        return "load", code
    data, word = on_device(), c_int()
    arguments = (c_void_p * 1)(addressof(data))
    launched = call("cuLaunchKernel", kernel, 1, 1, 1, block, 1, 1, 0, None, arguments, None)
    waited = call("cuCtxSynchronize")
    call("cuMemcpyDtoH_v2", byref(word), data, c_uint64(4))
    return "launch", launched, "sync", waited, "word", word.value


def printf(text: str, layout: str = "", *values: float) -> object:
    def array(name: str, data: bytes) -> str:
        return f".global .align 8 .b8 {name}[] = {{{', '.join(map(str, data))}}};"

    top = VPRINTF + array("f", f"{text}\n\0".encode())
    if values:
        top += array("a", struct.pack(f"<{layout}", *values))
    body = f"""
        cvta.global.u64 %rd1, f; {"cvta.global.u64 %rd2, a" if values else "mov.u64 %rd2, 0"};
        {{ .param .b64 x; .param .b64 y; .param .b32 r;
           st.param.b64 [x], %rd1; st.param.b64 [y], %rd2;
           call (r), vprintf, (x, y); ld.param.b32 %r0, [r]; }}
        st.u32 [%rd0], %r0;"""
    return run(module(body, top))


def malloc_32_mib(raise_limit: bool) -> object:
    body = """
        { .param .b64 x; .param .b64 r; st.param.b64 [x], 33554432;
          call (r), malloc, (x); ld.param.b64 %rd1, [r]; }
        setp.ne.u64 %p0, %rd1, 0; selp.u32 %r0, 1, 0, %p0; st.u32 [%rd0], %r0;"""
    return raise_limit and call("cuCtxSetLimit", 2, c_uint64(128 << 20)), run(module(body, MALLOC))


def packed_arguments(length: int) -> object:
    kernel = load(module("", more=", .param .u32 n"))[1]
    buffer, size = ctypes.create_string_buffer(64), c_uint64(length)
    extra = (c_void_p * 5)(1, addressof(buffer), 2, addressof(size), 0)
    launched = call("cuLaunchKernel", kernel, 1, 1, 1, 1, 1, 1, 0, None, None, extra)
    return launched, call("cuCtxSynchronize")


def host_function() -> object:
    found = c_uint64()
    call("cuGetProcAddress_v2", b"cuLaunchHostFunc", byref(found), 10_000, c_uint64(0), None)
    launch = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)(found.value)
    function = ctypes.CFUNCTYPE(None, c_void_p)(lambda _: None)
    return launch(None, function, None), call("cuCtxSynchronize")


def pointer_attribute(attribute: int, pointer: c_uint64) -> object:
    value = (c_ubyte * 8)(*[0xEE] * 8)
    code = call("cuPointerGetAttribute", value, attribute, pointer)
    return code, "same pointer" if bytes(value) == bytes(pointer) else bytes(value).hex()


def no_pinned_bytes() -> object:
    address = c_uint64(1)
    code = call("cuMemAllocHost_v2", byref(address), c_uint64(0))
    return code, "pointer" if address.value else "null"


def no_pitched_bytes() -> object:
    return make("cuMemAllocPitch_v2", byref(c_uint64()), c_uint64(0), c_uint64(4), 4)[0]


def after_trap(question: Callable[[c_uint64], object]) -> object:
    memory = pinned()
    run(module("trap;"))
    return question(memory)


def allocates() -> int:
    return make("cuMemAlloc_v2", c_uint64(4))[0]


def occupancy(threads: int, shared: int) -> object:
    name, kernel = "cuOccupancyMaxActiveBlocksPerMultiprocessor", load(module(""))[1]
    blocks = c_int(-1)
    return call(name, byref(blocks), kernel, threads, c_uint64(shared)), blocks.value


QUESTIONS: dict[str, Callable[[], object]] = {
    "printf %zu": lambda: printf("%zu|%d", "Qi", 5, 7),
    "printf %hhd": lambda: printf("%hhd|%d", "ii", 300, 7),
    "printf %F": lambda: printf("%F|%d", "di", 1.5, 7),
    "printf %td %jd": lambda: printf("%td %jd", "qq", 5, 6),
    "printf %*d %.*f": lambda: printf("[%*d] [%.*f]", "iiiid", 5, 42, 2, 0, 1.5),
    "printf %Lf": lambda: printf("%Lf", "d", 1.5),
    "printf 34 args": lambda: printf(" ".join(["%d"] * 34), "34i", *range(34)),
    "printf null %s %p": lambda: printf("%s %p", "QQ", 0, 0),
    "printf %#.0o": lambda: printf("[%#.0o]", "i", 0),
    'printf null args, as cuda_std println!("100% done")': lambda: printf("100% done"),
    "default heap, malloc 32 MiB": lambda: malloc_32_mib(False),
    "trap": lambda: run(module("trap;")),
    "over .maxntid": lambda: run(module("", bounds=".maxntid 64"), 128),
    "against .reqntid": lambda: run(module("", bounds=".reqntid 64"), 32),
    "shared far out of bounds": lambda: run(
        module("mov.u32 %r0, s; st.shared.u32 [%r0+8192], %r0;", ".shared .align 4 .b8 s[64];")
    ),
    "local far out of bounds": lambda: run(module(LOCAL_OVERRUN)),
    "extra buffer 12 of 12": lambda: packed_arguments(12),
    "extra buffer 16 of 12 (sizeof struct)": lambda: packed_arguments(16),
    "extra buffer 8 of 12": lambda: packed_arguments(8),
    "heap limit 128 MiB, malloc 32 MiB": lambda: malloc_32_mib(True),
    "cuLaunchHostFunc by cuGetProcAddress": host_function,
    "memset of pinned": lambda: call("cuMemsetD8_v2", pinned(), 0, c_uint64(16)),
    "DtoD from pinned": lambda: call("cuMemcpyDtoD_v2", on_device(), pinned(), c_uint64(16)),
    "DEVICE_POINTER of pinned": lambda: pointer_attribute(3, pinned()),
    "HOST_POINTER of device": lambda: pointer_attribute(4, on_device()),
    "IS_MANAGED width": lambda: pointer_attribute(8, on_device()),
    "cuMemAllocHost 0": no_pinned_bytes,
    "cuMemAllocPitch width 0": no_pitched_bytes,
    "event INTERPROCESS alone": lambda: make("cuEventCreate", 4)[0],
    "context flags 3": lambda: make("cuCtxCreate_v2", 3, 0)[0],
    "cuMemFreeHost after trap": lambda: after_trap(lambda memory: call("cuMemFreeHost", memory)),
    "cuCtxGetDevice after trap": lambda: after_trap(lambda _: make("cuCtxGetDevice")[0]),
    "new context after trap": lambda: after_trap(
        lambda _: (make("cuCtxCreate_v2", 0, 0)[0], allocates())
    ),
    "release, retain after trap": lambda: after_trap(
        lambda _: (
            call("cuDevicePrimaryCtxRelease_v2", 0),
            make("cuDevicePrimaryCtxRetain", 0)[0],
            allocates(),
        )
    ),
    "occupancy 64 KiB, no opt-in": lambda: occupancy(128, 65536),
    "occupancy 2048 threads": lambda: occupancy(2048, 0),
    "load: redux in sm_70": lambda: run(module("redux.sync.add.u32 %r0, 1, -1;"), 32),
    "load: 70000 B const": lambda: load(module("ld.const.u8 %r0, [c];", ".const .b8 c[70000];"))[0],
    "load: 70000 B shared": lambda: load(module("st.shared.u8 [c], %r0;", ".shared .b8 c[70000];"))[
        0
    ],
    "load: not PTX": lambda: load("hello")[0],
    "L2 size, bus width, pitch alignment are zero": lambda: [
        make("cuDeviceGetAttribute", attribute, 0)[1].value == 0 for attribute in (38, 37, 51)
    ],
}


def ask(question: str) -> None:
    call("cuInit", 0)
    if code := call("cuCtxSetCurrent", make("cuDevicePrimaryCtxRetain", 0)[1]):
        sys.exit(f"error: there is no CUDA device: code {code}")
    answer = QUESTIONS[question]()
    ctypes.CDLL(None).fflush(None)
    print(answer)


def without_junk(question: str, line: str) -> str:
    """What a GPU prints for a bad format may differ from run to run."""
    return line[line.rfind("('launch'") :] if question in FINDINGS else line


def compare(questions: list[str]) -> None:
    recorded = Path(__file__).with_name("h200.txt").read_text().splitlines()
    expected = dict(zip(QUESTIONS, recorded, strict=True))
    agreed = 0
    for question in questions:
        command = [sys.executable, __file__, "--ask", question]
        output = subprocess.run(command, stdout=subprocess.PIPE, timeout=120, check=False).stdout
        line = " ".join([f"{question}:", *output.decode(errors="replace").split()])
        if without_junk(question, line) == without_junk(question, expected[question]):
            agreed += 1
        else:
            print(f"H200  {expected[question]}\nhere  {line}")
    print(f"{agreed} of {len(questions)} answers are an H200's")
    sys.exit(agreed != len(questions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ask", choices=QUESTIONS, metavar="QUESTION", help="print one answer")
    parser.add_argument("--simulated", action="store_true", help="leave out what gives a finding")
    parser.add_argument("--list-findings", action="store_true", help="name those questions")
    options = parser.parse_args()
    if options.ask:
        ask(options.ask)
    elif options.list_findings:
        print("\n".join(sorted(FINDINGS)))
    else:
        compare([name for name in QUESTIONS if not (options.simulated and name in FINDINGS)])


if __name__ == "__main__":
    main()
