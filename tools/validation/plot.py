"""Draw curves as SVG."""

import math
from dataclasses import dataclass
from html import escape

from runs import Point

WIDTH, HEIGHT = 720, 300
LEFT, RIGHT, TOP, BOTTOM = 62, 520, 12, 256


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    colour: str
    style: str
    """solid, dashed or dots."""
    label: str = ""


class Axis:
    """Round ticks around some values, between two places on the page."""

    def __init__(self, values: list[float], start: float, end: float) -> None:
        low, high = min(values), max(values)
        span = max(high - low, 0.02 * abs(high)) or 1
        unit = 10 ** math.floor(math.log10(span / 7))
        step = next(unit * n for n in (1, 2, 5, 10) if span <= 7 * unit * n)
        first = math.floor(low / step + 0.05)
        last = max(math.ceil(high / step - 0.05), first + 1)
        self.ticks: list[float] = [n * step for n in range(first, last + 1)]
        self.start, self.end = start, end

    def place(self, value: float) -> float:
        part = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + part * (self.end - self.start), 1)


def text(x: float, y: float, words: str, anchor: str, more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}"{more}>{escape(words)}</text>'


def stroke(places: list[Point], colour: str, style: str) -> str:
    if style == "dots":
        return "".join(
            f'<circle cx="{x}" cy="{y}" r="4" fill="none" stroke="{colour}" stroke-width="1.5"/>'
            for x, y in places
        )
    dashes = ' stroke-dasharray="5 3"' if style == "dashed" else ""
    points = " ".join(f"{x},{y}" for x, y in places)
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="1.4"{dashes}/>'


def draw(curves: list[Curve], x_label: str, y_label: str) -> str:
    points = [point for curve in curves for point in curve.points if math.isfinite(sum(point))]
    across = Axis([x for x, _ in points], LEFT, RIGHT)
    up = Axis([y for _, y in points], BOTTOM, TOP)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text((LEFT + RIGHT) / 2, HEIGHT - 8, x_label, "middle"),
        text(-(TOP + BOTTOM) / 2, 14, y_label, "middle", ' transform="rotate(-90)"'),
    ]
    for tick in across.ticks:
        x = across.place(tick)
        parts.append(stroke([(x, TOP), (x, BOTTOM)], "#e4e4e4", "solid"))
        parts.append(text(x, BOTTOM + 16, f"{tick:g}", "middle"))
    for tick in up.ticks:
        y = up.place(tick)
        parts.append(stroke([(LEFT, y), (RIGHT, y)], "#e4e4e4", "solid"))
        parts.append(text(LEFT - 6, y + 4, f"{tick:g}", "end"))
    row = TOP + 8
    for curve in curves:
        places = [(across.place(x), up.place(y)) for x, y in curve.points if math.isfinite(x + y)]
        parts.append(stroke(places, curve.colour, curve.style))
        if curve.label:
            ends = (24,) if curve.style == "dots" else (12, 36)
            parts.append(stroke([(RIGHT + x, row) for x in ends], curve.colour, curve.style))
            parts.append(text(RIGHT + 42, row + 4, curve.label, "start"))
            row += 18
    return "\n".join([*parts, "</svg>", ""])
