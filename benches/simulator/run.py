"""Times Warplab's simulator beside its peers, and prints the tables of docs/simulator.md.

Needs `oclgrind-kernel` on the path (Debian's oclgrind) and Numba in this Python.
"""

import argparse
import importlib.metadata
import os
import platform
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import engine
import measure
from table import duration, header, row, verdict

OCLGRIND_CHECKS = ["--data-races", "--uninitialized"]
MOST_MEMORY_RATIO = 6
# Ten times the elements may take this much more than ten times as long, and still count as linear.
LINEAR_WITHIN = 1.25


@dataclass(frozen=True)
class Case:
    kernel: str
    size: int
    # Numba is too slow for the full size. Its time is scaled by the work: size to this power.
    numba_size: int
    power: int


@dataclass(frozen=True)
class Plan:
    cases: tuple[Case, Case]
    growth: tuple[int, int]
    scattered: int
    our_runs: int
    peer_runs: int


FULL = Plan(
    (Case("scale", 10**6, 50_000, 1), Case("product", 128, 32, 3)), (10**7, 10**8), 10**6, 21, 3
)
QUICK = Plan(
    (Case("scale", 10**5, 1024, 1), Case("product", 32, 16, 3)), (10**6, 10**7), 10**5, 3, 1
)


def compare(case: Case, plan: Plan) -> None:
    kernel, size = case.kernel, case.size
    name = f"scale, {size:,} threads" if kernel == "scale" else f"product, {size} x {size}"

    def against(peer: str, timed: str, ours: float, theirs: float, least: int | None) -> None:
        ratio = theirs / ours
        target = f"{least:,}x: {verdict(ratio >= least)}" if least and kernel == "scale" else ""
        row(name, peer, timed, duration(ours), duration(theirs), f"{ratio:,.0f}x", target)

    command = measure.warplab_command(kernel, size)
    ours = measure.median_seconds(plan.our_runs, *command)
    theirs = measure.oclgrind_seconds(kernel, size, OCLGRIND_CHECKS, plan.peer_runs)
    against("Oclgrind", "process, both checking", ours, theirs, 200)

    ours = measure.median_seconds(plan.our_runs, *command, "--no-checks")
    theirs = measure.oclgrind_seconds(kernel, size, [], plan.peer_runs)
    against("Oclgrind", "process, no checks", ours, theirs, None)

    ours = measure.launch_seconds("checked", kernel, size, plan.our_runs)
    factor = (size / case.numba_size) ** case.power
    theirs = measure.numba_seconds(kernel, case.numba_size) * factor
    against(
        f"Numba, size {case.numba_size:,} x {factor:.0f}",
        "launch, ours checking",
        ours,
        theirs,
        1000,
    )

    ours = measure.launch_seconds("unchecked", kernel, size, plan.our_runs)
    theirs = measure.launch_seconds("ptoxide", kernel, size, plan.peer_runs)
    against("ptoxide", "launch, no checks", ours, theirs, 20)


def growth(sizes: tuple[int, int]) -> None:
    header("Checked `scale`", "Time", "Per element", "Peak memory", "Over the buffer", "Targets")
    first_rate = None
    for size in sizes:
        runs = [measure.process(*measure.warplab_command("scale", size)) for _ in range(3)]
        seconds, peak = sorted(run.seconds for run in runs)[1], max(run.peak_bytes for run in runs)
        rate, ratio = seconds / size, peak / (4 * size)
        targets = f"at most {MOST_MEMORY_RATIO}x: {verdict(ratio <= MOST_MEMORY_RATIO)}"
        if first_rate:
            targets += f"; linear: {verdict(rate <= first_rate * LINEAR_WITHIN)}"
        first_rate = first_rate or rate
        row(
            f"{size:,}",
            duration(seconds),
            f"{rate * 1e9:.1f} ns",
            f"{peak / 1e6:,.0f} MB",
            f"{ratio:.1f}x",
            targets,
        )


def first_command() -> None:
    header("Once built", "Time", "Target")
    for flags in ([], ["--release"]):
        words = ["cargo", "run", *flags, "-p", "host", "--", "scale"]
        seconds = measure.median_seconds(5, *words, "--device=sim")
        row(f"`{' '.join(words)}`", duration(seconds), f"under 1 s: {verdict(seconds < 1)}")


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    oclgrind = measure.process("oclgrind-kernel", "--version").output.strip().splitlines()[0]
    cpu = next(models, platform.machine())
    numba = importlib.metadata.version("numba")
    return f"{cpu}, {os.cpu_count()} cores, {platform.system()}; {oclgrind}, Numba {numba}, ptoxide 0.1.0."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick",
        action="store_true",
        help="rehearse at small sizes, where the targets do not apply",
    )
    parser.add_argument("--released", type=Path, help="an earlier warplab binary, to time too")
    options = parser.parse_args()
    plan, released = QUICK if options.quick else FULL, options.released
    if released and not os.access(released := released.resolve(), os.X_OK):
        sys.exit(f"--released names {released}, which is no program")
    if not shutil.which("oclgrind-kernel") or not any(
        importlib.metadata.distributions(name="numba")
    ):
        sys.exit("install the peers first: apt-get install oclgrind, and pip install numba")
    measure.build()
    print(machine())
    header("Kernel", "Peer", "What is timed", "Warplab", "The peer", "Faster by", "Target")
    for case in plan.cases:
        compare(case, plan)
    if released:
        sizes = {case.kernel: case.size for case in plan.cases} | {"gather": plan.scattered}
        engine.against_release(measure.WARPLAB, released, sizes, plan.our_runs)
    engine.cores(measure.WARPLAB, released, 4 * plan.scattered, plan.our_runs)
    engine.live_buffers(measure.WARPLAB, released)
    if not options.quick:
        engine.long_kernels(measure.WARPLAB)
    growth(plan.growth)
    first_command()


if __name__ == "__main__":
    main()
