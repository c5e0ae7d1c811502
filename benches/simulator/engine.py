"""The tables that need no peer but an earlier release of Warplab."""

import statistics
import sys
from pathlib import Path

import measure
from table import duration, header, row, verdict

LEAST_GAIN = 2
LEAST_GAIN_ON_TWO_CORES = 1.7
LIVE_BUFFERS = 10_000
# A launch may take this much longer beside those buffers, and still count as no dearer.
FLAT_WITHIN = 1.25
LONGEST_ENDLESS = 30


def against_release(ours: Path, released: Path, sizes: dict[str, int], runs: int) -> None:
    header("Whole process, checking", "Now", "Released", "Faster by", "Target")
    for kernel, size in sizes.items():
        commands = [measure.warplab_command(kernel, size, binary) for binary in (ours, released)]
        rounds = [[measure.process(*words).seconds for words in commands] for _ in range(runs)]
        now, before = map(statistics.median, zip(*rounds, strict=True))
        met = verdict(before / now >= LEAST_GAIN)
        target = "" if kernel == "scale" else f"{LEAST_GAIN}x: {met}"
        row(f"{kernel}, {size:,}", duration(now), duration(before), f"{before / now:.1f}x", target)


def cores(ours: Path, released: Path | None, size: int, runs: int) -> None:
    header("Launch, checking", "1 core", "2 cores", "Faster by", "Target", "Released, 2 cores")
    for kernel in ("histogram", "atomic_sum", "relax"):
        one, two = (measure.under_exec(ours, kernel, size, runs, cores=count) for count in (1, 2))
        before = released and measure.under_exec(released, kernel, size, runs, cores=2)
        if any(run and run.results != one.results for run in (two, before)):
            sys.exit(f"{kernel} gave other bytes or findings on another binary or number of cores")
        gain = one.seconds / two.seconds
        target = f"{LEAST_GAIN_ON_TWO_CORES}x: {verdict(gain >= LEAST_GAIN_ON_TWO_CORES)}"
        times = duration(one.seconds), duration(two.seconds)
        earlier = duration(before.seconds) if before else ""
        row(f"{kernel}, {size:,}", *times, f"{gain:.2f}x", target, earlier)


def live_buffers(ours: Path, released: Path | None) -> None:
    header("A small launch under `exec`", "Alone", f"Beside {LIVE_BUFFERS:,} buffers", "Target")
    for name, binary in (("Now", ours), ("Released", released)):
        if binary:
            alone, beside = (
                measure.under_exec(binary, "gather", 1024, 1001, live=live).seconds
                for live in (0, LIVE_BUFFERS)
            )
            target = f"no dearer: {verdict(beside <= alone * FLAT_WITHIN)}"
            row(name, duration(alone), duration(beside), target if binary == ours else "")


def long_kernels(ours: Path) -> None:
    def endless(kernel: str, step: int, fill: str = "zeros") -> str:
        return f"{kernel} 1 256 f32:16777216={fill} u32=16777216 u32=1 u32={step}"

    floats = "f32:10000000"
    header("Kernel", "Verdict", "After", "Target")
    for name, launch, expected in (
        ("32,768 bodies", "bodies 32 1024 f32:131072=random f32:131072=uninit u32=32768", "ends"),
        (
            "One thread adds 10,000,000 elements",
            f"add_alone 1 1 {floats}=iota {floats}=iota {floats}=uninit u32=10000000",
            "ends",
        ),
        ("1,024 threads loop 1,000,000 times", "iterate 1 1024 f32:1024=0.3 u32=1000000", "ends"),
        # Adding 1 to 1e9 changes no float.
        ("A loop with no progress", endless("count", 0, "1e9"), "does not end"),
        ("A stuck counter, while memory changes", endless("count", 0), "was stopped"),
        ("A counter that misses its end", endless("count", 2), "was stopped"),
        ("The same, with random accesses", endless("wander", 2), "was stopped"),
    ):
        kernel, grid, block, *arguments = launch.split()
        run = measure.process(
            *(ours, "run", "--device=sim", measure.HERE / "kernels/long.ptx", kernel),
            *(f"--grid={grid}", f"--block={block}", *(f"--arg={each}" for each in arguments)),
            exits=(0, 1),
        )
        said = next((it for it in ("does not end", "was stopped") if it in run.output), "ends")
        in_time = expected == "ends" or run.seconds <= LONGEST_ENDLESS
        row(name, said, duration(run.seconds), verdict(said == expected and in_time))
