"""Times a launch beside CUDA C++'s, plain with plain and graph with graph. Needs nvcc."""

import json
import statistics
from collections import defaultdict
from pathlib import Path

from common import arguments, card, cuda_peers, output, peer_times, table, target

N = 10**6
LAUNCHES = 1000  # As in peers.cu.
MOST_RATIO = 1.05


def ours(warplab: Path) -> list[tuple[str, float]]:
    """`bench` launches plainly, and a launch command puts its passes in a graph."""
    options = ["--n", N, "--device", "gpu", "--json"]
    plain = json.loads(output(warplab, "bench", "scale", *options))["rows"][-1]
    graph = json.loads(output(warplab, "scale", "--factor", -1, "--passes", LAUNCHES, *options))
    if not graph["graph"]:
        raise SystemExit("the passes did not run as a graph")
    return [("plain", plain["time"]["median_us"]), ("graph", graph["time"]["median_us"] / LAUNCHES)]


def cell(times: list[float]) -> str:
    low, median, high = statistics.quantiles(times, n=4)
    return f"{median:.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = arguments(__doc__, rounds=21)
    parser.add_argument("--peers", type=Path, help="peers.cu, already compiled")
    options = parser.parse_args()

    own: dict[str, list[float]] = defaultdict(list)
    theirs: dict[str, list[float]] = defaultdict(list)
    with cuda_peers(options.peers) as peers:
        for _ in range(options.rounds):
            for way, time in ours(options.warplab):
                own[way].append(time)
            for way, time in peer_times(peers, "launches", N):
                theirs[way].append(time)

    rows = []
    for way, times in own.items():
        ratio = statistics.median(times) / statistics.median(theirs[way])
        verdict = f" {target(f'{MOST_RATIO}', ratio <= MOST_RATIO)}" if way == "graph" else ""
        rows.append([way, cell(times), cell(theirs[way]), f"{ratio:.3f}{verdict}"])
    print(f"{card()}. Median µs a launch, with the quartiles of {options.rounds} rounds.\n")
    print(table(["Launches", "Warplab", "CUDA C++", "Our time over theirs (target)"], rows))


if __name__ == "__main__":
    main()
