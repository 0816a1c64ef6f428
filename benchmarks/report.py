"""Lines of results, each beside its baseline from the same run."""

from benchmarks.home import Cost


def heading(text: str) -> None:
    print(f"\n## {text}\n", flush=True)


def line(name: str, *figures: str) -> None:
    print(f"{name:<44}" + "".join(f"{figure:>17}" for figure in figures), flush=True)


def throughput(name: str, cost: Cost, rows: int, baseline: tuple[str, float]) -> None:
    """Print a command's cost, and its rate as a multiple of the baseline's rows a second."""
    rate = rows / cost.seconds
    ratio = f"{rate / baseline[1]:,.1f} x {baseline[0]}"
    line(name, f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB", f"{rate:,.0f}/s", ratio)
