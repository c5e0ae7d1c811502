"""Times Warplab's kernels and their peers on one GPU, and prints the tables of docs/speed.md.

Needs nvcc, PyTorch and Triton.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import python_peers

OURS = "Warplab"
PEERS = ["CUDA C++", "CUB", "PyTorch", "Triton", "copy"]
FASTEST = "the fastest peer"
ODD = 16383**2  # Odd, a square, and within 0.02% of 2^28.


@dataclass(frozen=True)
class Case:
    command: str
    size: str
    n: int
    bytes_per_element: int
    # Our speed as a share of a peer's, at least.
    targets: tuple[tuple[str, float], ...] = ((FASTEST, 0.99),)


CASES = [
    Case("scale", "2^28", 2**28, 8),
    Case("scale", "16383^2", ODD, 8),
    Case("add", "2^28", 2**28, 12),
    Case("add", "16383^2", ODD, 12),
    Case("matrix-add", "16384 x 16384", 2**28, 12),
    Case("matrix-add", "16383 x 16383", ODD, 12),
    Case("reduce", "2^28", 2**28, 4, (("CUB", 0.95),)),
    Case("transpose", "8192 x 8192", 2**26, 8, (("copy", 0.85),)),
    Case("scale", "1,000,000", 10**6, 8, (("CUDA C++", 1.0), ("PyTorch", 2.0))),
]

Rates = dict[str, float]


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def one_round(case: Case, warplab: Path, peers: Path) -> Rates:
    """GB/s of our default variant, of each peer in its best shape, and of our other variants."""
    report = json.loads(
        output(warplab, "bench", case.command, "--n", case.n, "--device", "gpu", "--json")
    )
    rates = {row["variant"]: row["gigabytes_per_second"] for row in report["rows"]}
    rates[OURS] = report["rows"][-1]["gigabytes_per_second"]
    rates["copy"] = report["copy"]["gigabytes_per_second"]

    lines = (line.split("\t") for line in output(peers, case.command, case.n).splitlines())
    times = [(name, float(time)) for name, time in lines] + python_peers.measure(
        case.command, case.n
    )
    for name, time in times:
        rates[name] = max(rates.get(name, 0), case.n * case.bytes_per_element / time / 1e3)
    return rates


def medians(rounds: Iterable[Rates]) -> Rates:
    samples = defaultdict(list)
    for rates in rounds:
        for name, rate in rates.items():
            samples[name].append(rate)
    return {name: statistics.median(values) for name, values in samples.items()}


def cell(case: Case, rate: float | None) -> str:
    if rate is None:
        return ""
    if case.n > 10**6:
        return f"{rate:,.0f}"
    return f"{case.n * case.bytes_per_element / rate / 1e3:.2f} µs"


def verdicts(case: Case, rates: Rates) -> str:
    best = max(rates[name] for name in PEERS if name in rates)
    shares = [(peer, rates[OURS] / rates.get(peer, best), least) for peer, least in case.targets]
    return "; ".join(
        f"{share:.3f} of {peer} ({least:g}: {'met' if share >= least else '**missed**'})"
        for peer, share, least in shares
    )


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def tables(results: dict[Case, Rates]) -> str:
    names = [OURS, *PEERS]
    peers = [
        [
            f"`{case.command}`",
            case.size,
            *(cell(case, rates.get(name)) for name in names),
            verdicts(case, rates),
        ]
        for case, rates in results.items()
    ]
    variants = [
        [
            f"`{case.command}`",
            case.size,
            ", ".join(f"{v} {cell(case, r)}" for v, r in rates.items() if v not in names),
        ]
        for case, rates in results.items()
        if case.n != ODD
    ]
    first = table(["Command", "Size", *names, "Our speed (target)"], peers)
    return f"{first}\n\n{table(['Command', 'Size', 'Our variants'], variants)}"


def host_memory(warplab: Path, scratch: Path) -> str:
    """The peak of the hungriest run: it holds its input and its whole result."""
    data_bytes = 4 * 2**28
    words = ["scale", "--n", "2^28", "--device", "gpu", "--output", str(scratch / "result.npy")]
    child = subprocess.Popen([str(warplab), *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit("warplab scale failed")
    share = usage.ru_maxrss * 1024 / data_bytes
    verdict = "met" if share <= 2.5 else "**missed**"
    return f"`scale --n 2^28 --output` peaks at {share:.2f} times its data in host memory (2.5: {verdict})."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplab", type=Path, default=Path("target/release/warplab"))
    parser.add_argument("--peers", type=Path, help="peers.cu, already compiled")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    warplab = options.warplab.resolve()

    with tempfile.TemporaryDirectory() as scratch:
        peers = (options.peers or Path(scratch, "peers")).resolve()
        if not options.peers:
            source = Path(__file__).with_name("peers.cu")
            output(
                "nvcc",
                "-O3",
                "-std=c++17",
                "-arch=native",
                "--extended-lambda",
                source,
                "-o",
                peers,
            )
        memory = host_memory(warplab, Path(scratch))
        results = {}
        for case in CASES:
            print(f"{case.command} {case.size}", file=sys.stderr)
            results[case] = medians(one_round(case, warplab, peers) for _ in range(options.rounds))

    gpu = output("nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader")
    name, driver = gpu.strip().split(", ")
    print(
        f"{name}, driver {driver}, {python_peers.versions()}. GB/s unless marked; rounds: {options.rounds}.\n"
    )
    print(f"{tables(results)}\n\n{memory}")


if __name__ == "__main__":
    main()
