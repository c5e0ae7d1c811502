"""Prints the benchmark's tables."""


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*("---" for _ in titles))
