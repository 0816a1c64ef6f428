"""Lines of results, each beside its baseline from the same run."""

from benchmarks.home import Cost

Baseline = float  # The plain loop's posts a second.


def heading(text: str) -> None:
    print(f"\n## {text}\n", flush=True)


def line(name: str, *figures: str) -> None:
    print(f"{name:<48}" + "".join(f"{figure:>16}" for figure in figures), flush=True)


def rate(name: str, seconds: float, rows: int, loop: Baseline, memory: str = "") -> None:
    speed = rows / seconds
    line(name, f"{seconds:.1f} s", memory, f"{speed:,.0f}/s", f"{speed / loop:,.1f} x loop")


def throughput(name: str, cost: Cost, rows: int, loop: Baseline) -> None:
    rate(name, cost.seconds, rows, loop, f"{cost.megabytes:,.0f} MB")
