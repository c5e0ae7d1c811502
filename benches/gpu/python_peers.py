"""The PyTorch and Triton peers, each checked and then timed."""

import math
import statistics
from collections.abc import Callable, Iterator
from functools import partial

import torch
import triton
import triton.language as tl

Times = Iterator[tuple[str, float]]

# Elements and warps of a Triton program.
TRITON_SHAPES = [(512, 4), (1024, 4), (1024, 8), (2048, 16)]


def microseconds(run: Callable[[], object]) -> float:
    """The method of crates/warplab/src/backend/gpu/timing.rs."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def per_run(runs: int) -> float:
        start.record()
        for _ in range(runs):
            run()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) * 1e3 / runs

    per_run(1)
    runs = min(math.ceil(10_000 / per_run(1)), 1000)
    per_run(runs)
    return statistics.median(per_run(runs) for _ in range(7))


def checked(run: Callable[[], object], result: torch.Tensor, expected: torch.Tensor) -> float:
    run()
    if not torch.equal(result, expected):
        raise SystemExit("a Python peer gave a wrong result")
    return microseconds(run)


@triton.jit
def scale_blocks(data: tl.tensor, factor: tl.tensor, n: tl.tensor, size: tl.constexpr) -> None:
    i = tl.program_id(0) * size + tl.arange(0, size)
    # A mask that ends anywhere rules out 16-byte accesses, so only the last program has one.
    if (tl.program_id(0) + 1) * size <= n:
        tl.store(data + i, tl.load(data + i) * factor)
    else:
        tl.store(data + i, tl.load(data + i, i < n) * factor, i < n)


@triton.jit
def add_blocks(
    a: tl.tensor, b: tl.tensor, out: tl.tensor, n: tl.tensor, size: tl.constexpr
) -> None:
    i = tl.program_id(0) * size + tl.arange(0, size)
    if (tl.program_id(0) + 1) * size <= n:
        tl.store(out + i, tl.load(a + i) + tl.load(b + i))
    else:
        tl.store(out + i, tl.load(a + i, i < n) + tl.load(b + i, i < n), i < n)


def random(n: int) -> torch.Tensor:
    return torch.rand(n, device="cuda") * 2 - 1


def triton_runs(
    kernel: triton.JITFunction, n: int, *args: object
) -> Iterator[Callable[[], object]]:
    for size, warps in TRITON_SHAPES:
        yield partial(kernel[(triton.cdiv(n, size),)], *args, n, size, num_warps=warps)


def scale(n: int) -> Times:
    data = random(n)
    yield "PyTorch", checked(lambda: data.mul_(-1.0), data, -data)
    for run in triton_runs(scale_blocks, n, data, -1.0):
        yield "Triton", checked(run, data, -data)


def add(n: int) -> Times:
    a, b, out = random(n), random(n), random(n)
    yield "PyTorch", checked(lambda: torch.add(a, b, out=out), out, a + b)
    for run in triton_runs(add_blocks, n, a, b, out):
        out.fill_(math.nan)
        yield "Triton", checked(run, out, a + b)


def reduce(n: int) -> Times:
    yield "PyTorch", microseconds(random(n).sum)


def transpose(n: int) -> Times:
    matrix, out = (random(n).view(math.isqrt(n), -1) for _ in range(2))
    yield "PyTorch", checked(lambda: out.copy_(matrix.T), out, matrix.T)


def measure(command: str, n: int) -> list[tuple[str, float]]:
    peers = {
        "scale": scale,
        "add": add,
        "matrix-add": add,
        "reduce": reduce,
        "transpose": transpose,
    }
    times = list(peers[command](n))
    torch.cuda.empty_cache()
    return times


def versions() -> str:
    return f"PyTorch {torch.__version__}, Triton {triton.__version__}"
