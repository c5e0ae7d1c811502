#!/usr/bin/env python3
"""Times `warplab debug` to a breakpoint in the last block of a million threads, beside `run`."""

import argparse
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "tests/debug/kernels.rs"
GRID, BLOCK = 4096, 256
THREADS = GRID * BLOCK
TARGET_SECONDS = 5


def measure(command: list[str], runs: int) -> tuple[float, bytes]:
    """The median time of the whole process, and what it printed."""
    environment = {**os.environ, "WARPLAB_COMPILER": "light"}
    # Not timed: it may set the compiler up.
    output = subprocess.check_output(command, env=environment)
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.check_output(command, env=environment)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warplab", help="the binary to time")
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    launch = [
        *(str(SOURCE), "gather", "--device=sim", "--json", f"--grid={GRID}", f"--block={BLOCK}"),
        *(f"--arg=slice:u32:{THREADS}=iota", f"--arg=u32:{THREADS}=uninit"),
    ]
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    line = next(number for number, text in lines if text.endswith("// stores"))
    script = [f"--break={line}", f"--block-idx={GRID - 1}", "--print=i"]
    condition = [f"--break={line} if i == {THREADS - 1}", "--print=i"]
    plain, _ = measure([args.warplab, "run", *launch], args.runs)
    print(f"| Command | Time |\n|---|---|\n| `run` | {plain:.2f} s |")
    for name, options in [("to the last block", script), ("by a condition", condition)]:
        stopped, output = measure([args.warplab, "debug", *launch, *options], args.runs)
        if json.loads(output)["stops"][-1]["values"]["i"][-1] != THREADS - 1:
            raise SystemExit("the last stop was not in the last thread")
        print(f"| `debug`, {name} | {stopped:.2f} s, of {TARGET_SECONDS} s allowed |")


if __name__ == "__main__":
    main()
