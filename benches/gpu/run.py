"""Times Warplab's kernels and their peers on one GPU, and prints their tables in docs/speed.md.

Needs nvcc, PyTorch and Triton.
"""

import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import python_peers
from common import arguments, card, cuda_peers, output, peer_times, table, target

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
    # launches.py holds this against CUDA C++, over enough rounds to see through the noise.
    Case("scale", "1,000,000", 10**6, 8, (("PyTorch", 2.0),)),
]

Rates = dict[str, float]


def one_round(case: Case, warplab: Path, peers: Path) -> Rates:
    """GB/s of our default variant, of each peer in its best shape, and of our other variants."""
    report = json.loads(
        output(warplab, "bench", case.command, "--n", case.n, "--device", "gpu", "--json")
    )
    rates = {row["variant"]: row["gigabytes_per_second"] for row in report["rows"]}
    rates[OURS] = report["rows"][-1]["gigabytes_per_second"]
    rates["copy"] = report["copy"]["gigabytes_per_second"]

    times = peer_times(peers, case.command, case.n) + python_peers.measure(case.command, case.n)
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
        f"{share:.3f} of {peer} {target(f'{least:g}', share >= least)}"
        for peer, share, least in shares
    )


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


def main() -> None:
    parser = arguments(__doc__, rounds=3)
    parser.add_argument("--peers", type=Path, help="peers.cu, already compiled")
    options = parser.parse_args()

    results = {}
    with cuda_peers(options.peers) as peers:
        for case in CASES:
            print(f"{case.command} {case.size}", file=sys.stderr)
            rounds = (one_round(case, options.warplab, peers) for _ in range(options.rounds))
            results[case] = medians(rounds)

    print(f"{card()}, {python_peers.versions()}. GB/s unless marked; rounds: {options.rounds}.\n")
    print(tables(results))


if __name__ == "__main__":
    main()
