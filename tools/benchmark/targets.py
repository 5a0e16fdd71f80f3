"""ParaMPM beside itself. Those that are compared take a frame each by turns."""

import time
from collections.abc import Sequence
from dataclasses import replace

from library import Engine, Scene, Simulation, UnavailableError
from report import Table, figure, ratios, spread
from splash import FRAME_STEPS, Splash

# The block takes up a few parts in ten thousand of such a box.
CORNER_CELLS = 1024
LONG_SPLASH_STEPS = 4000


def by_turns(simulations: Sequence[Simulation], rounds: int) -> list[list[float]]:
    rates = [[simulation.advance() for simulation in simulations] for _ in range(rounds)]
    return [list(column) for column in zip(*rates, strict=True)]


def print_widths(splashes: Sequence[Splash], engine: Engine, rounds: int) -> None:
    table = Table("Scene", "Particles", "AVX-512, M/s", "AVX2, % of that", "Double, % of that")
    wide = replace(engine, target="avx512")
    engines = wide, replace(engine, target="avx2"), replace(wide, double=True)
    for splash in splashes:
        try:
            single, *others = by_turns([splash.start(each) for each in engines], rounds)
        except UnavailableError as error:
            print(f"\nNot measured: {error}")
            return
        parts = [spread(ratios(rates, single, 100)) for rates in others]
        table.add(splash.kind.title, f"{splash.count:,}", spread(single), *parts)


def in_corner(splash: Splash) -> Splash:
    cells = max(CORNER_CELLS, 4 * splash.cells)
    return replace(splash, cells=cells, dt=splash.dt * splash.cells / cells, in_corner=True)


def print_threads(splashes: Sequence[Splash], engine: Engine, rounds: int) -> None:
    """The serial part is the time outside parallel regions, over that of one thread."""
    many = f"{engine.threads} threads"
    table = Table(
        "Scene", "Particles", "One thread, M/s", f"{many}, times that", "Serial part, %", "MB"
    )
    for splash in [*splashes, *(in_corner(each) for each in splashes if not each.kind.ball)]:
        alone, together = splash.start(replace(engine, threads=1)), splash.start(engine)
        slow, fast, serial = [], [], []
        for _ in range(rounds):
            slow.append(alone.advance())
            before = time.perf_counter() - engine.library.parallel_seconds()
            fast.append(together.advance())
            outside = time.perf_counter() - engine.library.parallel_seconds() - before
            serial.append(100 * outside * 1e6 * slow[-1] / (splash.count * FRAME_STEPS))
        title = splash.kind.title + (", in a corner" if splash.in_corner else "")
        figures = spread(slow), spread(ratios(fast, slow)), spread(serial)
        table.add(title, f"{splash.count:,}", *figures, figure(together.peak_megabytes()))


def print_tenfold(splashes: Sequence[Splash], engine: Engine, rounds: int) -> None:
    table = Table("Scene", "Particles", "M/s", "Ten times as many, % of that", "Bytes a particle")
    for splash in splashes:
        pair = splash.start(engine), Splash.of(splash.kind, 10 * splash.count).start(engine)
        small, large = by_turns(pair, rounds)
        held = [each.info().peak_memory_bytes / each.info().particle_count for each in pair]
        figures = spread(small), spread(ratios(large, small, 100)), "{:.0f}, {:.0f}".format(*held)
        table.add(splash.kind.title, f"{splash.count:,}", *figures)


def print_long(splashes: Sequence[Splash], engine: Engine, rounds: int, steps: int | None) -> None:
    """The block has no eddies here, since they would slow its start too."""
    table = Table(
        "Scene", "Particles", "Steps", "First frame, M/s", "After those steps, % of that", "MB"
    )
    for splash in splashes:
        calm = replace(splash, eddy_speed=0)
        early, late = calm.start(engine), calm.start(engine)
        late.seek(max((steps or LONG_SPLASH_STEPS) // FRAME_STEPS, 1))
        taken = late.info().steps
        early.advance()
        first, last = [], []
        for _ in range(rounds):
            early.seek(0)
            first.append(early.advance())
            last.append(late.advance())
        figures = spread(first), spread(ratios(last, first, 100))
        table.add(
            splash.kind.title,
            f"{splash.count:,}",
            f"{taken:,}",
            *figures,
            figure(late.peak_megabytes()),
        )


def print_default(engine: Engine, rounds: int) -> None:
    engines = replace(engine, threads=1), engine
    milliseconds: list[list[float]] = [[], []]
    for _ in range(rounds):
        for each, times in zip(engines, milliseconds, strict=True):
            simulation = Simulation(each, Scene(each.library), time_step=2e-4)
            frames = simulation.info().frame_count - 1
            started = time.perf_counter()
            simulation.seek(frames)
            times.append(1e3 * (time.perf_counter() - started) / frames)
    table = Table("Scene", "One thread, ms a frame", f"{engine.threads} threads")
    table.add("The falling block", *map(spread, milliseconds))
