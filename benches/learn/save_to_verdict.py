#!/usr/bin/env python3
"""Times `warplab learn watch` from a save to its verdict, for each exercise and compiler."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parents[2]
TARGET_SECONDS = {"light": 1.0, "full": 6.0}


def next_verdict(output: IO[str], name: str) -> str:
    for line in output:
        if line.startswith(f"{name}: "):
            return line
    raise SystemExit(f"warplab stopped before its verdict on {name}")


def measure(warplab: Path, compiler: str, solutions: list[Path]) -> dict[str, float]:
    """Saves each solution by rename. A pass is the slowest verdict, since every case runs."""
    seconds: dict[str, float] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [warplab, "learn", "watch", "--dir", folder],
            env={**os.environ, "WARPLAB_COMPILER": compiler},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        ) as watch,
    ):
        try:
            assert watch.stdout is not None
            # The check at the start is not timed: it may set the compiler up.
            next_verdict(watch.stdout, "first_index")
            for solution in solutions:
                stem = solution.parent.name
                name = stem.partition("_")[2]
                draft = Path(folder, "draft")
                draft.write_bytes(solution.read_bytes())
                start = time.perf_counter()
                draft.replace(Path(folder, f"{stem}.rs"))
                verdict = next_verdict(watch.stdout, name)
                seconds[name] = time.perf_counter() - start
                if "passed" not in verdict:
                    raise SystemExit(verdict)
        finally:
            watch.terminate()
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warplab", type=Path, help="the binary to time")
    parser.add_argument("--compiler", choices=list(TARGET_SECONDS), help="default: both")
    parser.add_argument("--every", type=int, default=1, help="time only every N-th exercise")
    args = parser.parse_args()
    solutions = sorted(ROOT.glob("exercises/*/solution.rs"))[:: args.every]
    print("| Compiler | Exercises | Median | Slowest | Target |\n|---|---|---|---|---|")
    for compiler in [args.compiler] if args.compiler else TARGET_SECONDS:
        seconds = measure(args.warplab.resolve(), compiler, solutions)
        slowest = max(seconds, key=seconds.__getitem__)
        print(
            f"| {compiler} | {len(seconds)} | {statistics.median(seconds.values()):.2f} s "
            f"| {seconds[slowest]:.2f} s (`{slowest}`) | {TARGET_SECONDS[compiler]:.0f} s |"
        )


if __name__ == "__main__":
    main()
