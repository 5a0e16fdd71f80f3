"""Figures and tables, in Markdown."""

import math
import statistics
from collections.abc import Sequence


def figure(value: float) -> str:
    """With three digits, and no exponent."""
    decimals = 2 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{min(max(decimals, 0), 2)}f}"


def spread(values: Sequence[float]) -> str:
    """The median, and the least and the most."""
    median = figure(statistics.median(values))
    return f"{median} ({figure(min(values))} to {figure(max(values))})" if values[1:] else median


def ratios(above: Sequence[float], below: Sequence[float], times: float = 1) -> list[float]:
    """Round by round, so that a drift in the machine's speed cancels."""
    return [times * first / second for first, second in zip(above, below, strict=True)]


class Table:
    """A row is printed as soon as it is known."""

    def __init__(self, *headings: str) -> None:
        print()
        self.add(*headings)
        print("|---" * len(headings) + "|")

    def add(self, *cells: object) -> None:
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
