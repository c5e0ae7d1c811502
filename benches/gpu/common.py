"""What the benchmarks on a GPU share."""

import argparse
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def arguments(description: str | None, rounds: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--warplab", type=lambda text: Path(text).resolve(), default="target/release/warplab"
    )
    parser.add_argument("--rounds", type=int, default=rounds)
    return parser


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


@contextmanager
def cuda_peers(compiled: Path | None) -> Iterator[Path]:
    """peers.cu as a program."""
    if compiled:
        yield compiled.resolve()
        return
    with TemporaryDirectory() as scratch:
        source, program = Path(__file__).with_name("peers.cu"), Path(scratch, "peers")
        flags = ["-O3", "-std=c++17", "-arch=native", "--extended-lambda"]
        output("nvcc", *flags, source, "-o", program)
        yield program


def peer_times(peers: Path, command: str, n: int) -> list[tuple[str, float]]:
    lines = (line.split("\t") for line in output(peers, command, n).splitlines())
    return [(name, float(microseconds)) for name, microseconds in lines]


def card() -> str:
    gpu = output("nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader")
    name, driver = gpu.strip().split(", ")
    return f"{name}, driver {driver}"


def target(goal: str, is_met: bool) -> str:
    return f"({goal}: {'met' if is_met else '**missed**'})"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
