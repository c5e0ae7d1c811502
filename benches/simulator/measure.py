"""Runs each simulator, and says how long it took."""

import atexit
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
SCRATCH = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, SCRATCH)
# A copy, as if installed: inside the checkout it would first hash the kernels' sources.
WARPLAB = SCRATCH / "warplab"
BLOCK = 256
TILE = 16


@dataclass(frozen=True)
class Process:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Launches:
    seconds: float
    # A hash of the bytes written, and the findings.
    results: tuple[str, object]


def process(*command: object, exits: tuple[int, ...] = (0,)) -> Process:
    """Runs a command, which must end with one of `exits`."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        child = subprocess.Popen(words, cwd=ROOT, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if child.returncode not in exits:
        sys.exit(f"{' '.join(words)} failed:\n{output}")
    return Process(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), output)


def median_seconds(runs: int, *command: object) -> float:
    return statistics.median(process(*command).seconds for _ in range(runs))


def build() -> None:
    manifest = HERE / "launch/Cargo.toml"
    process("cargo", "build", "-p", "host")
    process("cargo", "build", "-p", "host", "--release")
    shutil.copy(TARGET / "release/warplab", WARPLAB)
    process("cargo", "build", "--manifest-path", manifest, "--release", "--target-dir", TARGET)


def warplab_command(kernel: str, size: int, binary: Path = WARPLAB) -> list[object]:
    if kernel == "scale":
        return [binary, "scale", "--device=sim", "--variant=simple", f"--n={size}"]
    if kernel == "gather":
        return [
            *(binary, "run", "--device=sim", HERE / "kernels/scattered.ptx", "gather"),
            *(f"--grid={-(-size // BLOCK)}", f"--block={BLOCK}"),
            *(f"--arg=f32:{size}=iota", f"--arg=f32:{size}=uninit", f"--arg=u32={size}"),
        ]
    matrix = f"--arg=f32:{size}x{size}"
    return [
        *(binary, "run", "--device=sim", HERE / "kernels/product.ptx", "product"),
        *(f"--grid={size // TILE}x{size // TILE}", f"--block={TILE}x{TILE}"),
        *(f"{matrix}=iota", f"{matrix}=iota", f"{matrix}=uninit", f"--arg=u64={size}"),
    ]


def launch_seconds(machine: str, kernel: str, size: int, runs: int) -> float:
    """The launch alone, on Warplab (`checked` or `unchecked`) or on `ptoxide`."""
    output = process(TARGET / "release/time-launch", machine, kernel, size, runs).output
    return statistics.median(map(float, output.split()))


def under_exec(
    binary: Path, kernel: str, size: int, runs: int, live: int = 0, cores: int = 0
) -> Launches:
    """The launch alone, through the driver API, which any release offers. 0 cores are all."""
    output = process(
        *("env", f"RAYON_NUM_THREADS={cores}", binary, "exec", "--json", "--"),
        *(sys.executable, HERE / "driver_client.py", kernel, size, live, runs),
    ).output
    line = next(line for line in output.splitlines() if line.startswith("launches:"))
    _, written, *seconds = line.split()
    report, _ = json.JSONDecoder().raw_decode(output, output.index("{\n"))
    keys = ("kind", "severity", "block", "thread", "count", "last", "detail")
    findings = [[found[key] for key in keys] for found in report["findings"]]
    return Launches(statistics.median(map(float, seconds)), (written, findings))


def numba_seconds(kernel: str, size: int) -> float:
    return float(process(sys.executable, HERE / "numba_peer.py", kernel, size).output.split()[-1])


def oclgrind(kernel: str, size: int, flags: list[str], dump: str = "") -> Process:
    def iota(count: int, more: str = "") -> str:
        return f"<size={4 * count} range=0:1:{count - 1} {more}>"

    if kernel == "scale":
        shape = [f"{-(-size // BLOCK) * BLOCK} 1 1", f"{BLOCK} 1 1"]
        arguments = [iota(size, dump), "<size=4> 2", f"<size=8> {size}"]
    else:
        shape = [f"{size} {size} 1", f"{TILE} {TILE} 1"]
        result = f"<size={4 * size * size} fill=0 {dump}>"
        arguments = [iota(size * size), iota(size * size), result, f"<size=4> {size}"]
    with tempfile.NamedTemporaryFile("w", suffix=".sim") as script:
        print(
            HERE.relative_to(ROOT) / "kernels/kernels.cl",
            kernel,
            *shape,
            *arguments,
            sep="\n",
            file=script,
            flush=True,
        )
        return process("oclgrind-kernel", *flags, script.name)


def oclgrind_seconds(kernel: str, size: int, flags: list[str], runs: int) -> float:
    """Printing a result would be timed too, so a small one is verified in a run of its own."""
    lines = oclgrind(kernel, TILE, flags, "dump").output.splitlines()
    values = [float(line.split("=")[1]) for line in lines if "] =" in line]
    cells = [(row, column) for row in range(TILE) for column in range(TILE)]
    products = [sum((r * TILE + k) * (k * TILE + c) for k in range(TILE)) for r, c in cells]
    if values != (products if kernel == "product" else [2 * i for i in range(TILE)]):
        sys.exit(f"Oclgrind gave a wrong result for {kernel}")
    timed = [oclgrind(kernel, size, flags) for _ in range(runs)]
    if timed[0].output.strip():
        sys.exit(f"Oclgrind reported:\n{timed[0].output[:1000]}")
    return statistics.median(run.seconds for run in timed)
