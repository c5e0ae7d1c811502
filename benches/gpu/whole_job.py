"""Times whole processes, from one .npy file to another, beside what a user would run instead.

Needs Linux and NumPy. CuPy and PyTorch are left out, by name, if they are not installed. The folder
must have room for four times the larger size.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata, util
from pathlib import Path
from tempfile import TemporaryDirectory

from common import arguments, card, output, table, target

FLOATS_PER_GIB = 2**28
MOST_EXTRA_MIB = 512
# Each doubles the array of argv[1] into argv[2].
PYTHON_PEERS = {
    "NumPy": ("numpy", "a = numpy.load(argv[1]); a *= 2; numpy.save(argv[2], a)"),
    "CuPy": ("cupy", "a = cupy.load(argv[1]); a *= 2; cupy.save(argv[2], a)"),
    "PyTorch": (
        "torch",
        (
            "import numpy; a = torch.from_numpy(numpy.load(argv[1])).cuda(); "
            "numpy.save(argv[2], a.mul_(2).cpu().numpy())"
        ),
    ),
}
# How many times as fast we are to be.
TARGETS = {"NumPy": 1.5, "CuPy": 3.0}

Command = Sequence[object]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mib: float
    stdout: str


def timed(command: Command) -> Run:
    """A child's peak counts its parent's, which is why this program loads no array itself."""
    start = time.perf_counter()
    child = subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True)
    assert child.stdout
    stdout = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"this failed: {command}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, stdout)


def median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def spread(runs: list[Run]) -> str:
    times = [run.seconds for run in runs]
    return f"{median(runs).seconds:.2f} ({min(times):.2f} to {max(times):.2f})"


@dataclass(frozen=True)
class Bench:
    program: Path
    folder: Path
    rounds: int

    def warplab(self, *words: object) -> Command:
        return [self.program, *words, "--device", "gpu", "--json"]

    def repeated(self, *words: object) -> list[Run]:
        return [timed(self.warplab(*words)) for _ in range(self.rounds)]

    def beside_peers(self) -> str:
        a, out, right = (self.folder / f"{name}.npy" for name in ("a", "out", "right"))
        output(*self.warplab("scale", "--n", FLOATS_PER_GIB, "--output", a))
        commands = {"Warplab": self.warplab("scale", "--input", a, "--output", out)}
        commands["`cp`"] = ["cp", a, out]
        for name, (module, code) in PYTHON_PEERS.items():
            if util.find_spec(module):
                script = f"from sys import argv; import {module}; {code}"
                commands[name] = [sys.executable, "-c", script, a, out]
        output(*commands["NumPy"][:-1], right)
        output("cp", a, out)

        runs: dict[str, list[Run]] = {name: [] for name in commands}
        for _ in range(self.rounds):
            for name, command in commands.items():
                runs[name].append(timed(command))
                output("cmp", out, a if name == "`cp`" else right)
        right.unlink()

        ours = median(runs["Warplab"])
        rows = []
        for name, times in runs.items():
            ratio, least = median(times).seconds / ours.seconds, TARGETS.get(name)
            verdict = f" {target(f'{least:g}', ratio >= least)}" if least else ""
            rows.append([name, spread(times), "" if name == "Warplab" else f"{ratio:.2f}{verdict}"])
        rows += [[name, "not installed", ""] for name in PYTHON_PEERS if name not in runs]
        peers = table(["Program", "Seconds", "Our speed over theirs (target)"], rows)
        return f"{peers}\n\n{self.parts(ours)}"

    def parts(self, whole: Run) -> str:
        report = json.loads(whole.stdout)
        transfer, kernel = report["transfer"], report["time"]
        parts = {
            "Starting and closing the driver": self.start_alone(),
            "On the bus, to the GPU": transfer["upload_us"] / 1e6,
            "The kernel": kernel["median_us"] / 1e6,
            "On the bus, back": transfer["download_us"] / 1e6,
            "Repeating the kernel to time it": timing_seconds(whole),
        }
        parts["The rest: reading, verifying and writing that nothing hides"] = whole.seconds - sum(
            parts.values()
        )
        rows = [[name, f"{seconds * 1e3:.1f}"] for name, seconds in parts.items()]
        return table(["Part of our median run", "ms"], rows)

    def start_alone(self) -> float:
        runs = self.repeated("scale", "--n", 1)
        return statistics.median(run.seconds - timing_seconds(run) for run in runs)

    def each_command(self) -> str:
        a, out = self.folder / "a.npy", self.folder / "out.npy"
        output(*self.warplab("transpose", "--size", "16384x16384", "--output", a))
        rows = []
        for command, operands in [
            ("matrix-add", 2),
            ("volume", 1),
            ("transpose", 1),
            ("reduce", 1),
        ]:
            runs = self.repeated(command, *["--input", a] * operands, "--output", out)
            rows.append([f"`{command}`", spread(runs)])
        return table(["Command, on 16384 x 16384", "Seconds"], rows)

    def growth(self, sizes: list[int]) -> str:
        a, b, out = (self.folder / f"{name}.npy" for name in ("a", "b", "out"))
        drivers_own = timed(self.warplab("scale", "--n", 1)).peak_mib
        rows = []
        for gib in sizes:
            for command, path in [("scale", a), ("add", b), ("scale", out)]:
                output(*self.warplab(command, "--n", gib * FLOATS_PER_GIB, "--output", path))
            for command, inputs in [
                ("scale", ["--input", a]),
                ("add", ["--input", a, "--input", b]),
            ]:
                runs = self.repeated(command, *inputs, "--output", out)
                extra = max(run.peak_mib for run in runs) - drivers_own
                verdict = target(f"{MOST_EXTRA_MIB}", extra < MOST_EXTRA_MIB)
                rows.append([f"`{command}`", f"{gib} GiB", spread(runs), f"{extra:.0f} {verdict}"])
        memory = f"Peak MiB beyond the {drivers_own:.0f} of `scale --n 1` (target)"
        return table(["Command", "Each file", "Seconds", memory], rows)


def timing_seconds(run: Run) -> float:
    """Of the timed batches, the one that warms up, and two single runs."""
    kernel = json.loads(run.stdout)["time"]
    return float(
        ((kernel["batches"] + 1) * kernel["runs_per_batch"] + 2) * kernel["median_us"] / 1e6
    )


def versions() -> str:
    providers = metadata.packages_distributions()
    return ", ".join(
        f"{name} {metadata.version(providers[module][0])}"
        for name, (module, _) in PYTHON_PEERS.items()
        if module in providers
    )


def main() -> None:
    parser = arguments(__doc__, rounds=5)
    parser.add_argument("--folder", type=Path, default=Path("/dev/shm"))
    parser.add_argument(
        "--gib", type=int, nargs="+", default=[1, 10], help="sizes for the last table"
    )
    options = parser.parse_args()
    print(f"{card()}, {os.cpu_count()} cores, {versions()}. Median of {options.rounds} rounds.")
    with TemporaryDirectory(dir=options.folder) as folder:
        bench = Bench(options.warplab, Path(folder), options.rounds)
        print(f"\n{bench.beside_peers()}", flush=True)
        print(f"\n{bench.each_command()}", flush=True)
        print(f"\n{bench.growth(options.gib)}")


if __name__ == "__main__":
    main()
