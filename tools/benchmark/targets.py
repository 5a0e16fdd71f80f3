"""ParaMPM beside itself. Those that are compared take a frame each by turns."""

import contextlib
import itertools
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from library import ACCURATE, Engine, Scene, Simulation, UnavailableError, Vector
from problem import wave_speed
from report import Table, figure, ratios, spread
from shapes import box
from splash import FRAME_STEPS, KINDS, Splash

# The block takes up a few parts in ten thousand of such a box.
CORNER_CELLS = 1024
LONG_SPLASH_STEPS = 4000
# A frame is the time that a wave takes to cross so many cells.
LIMIT_FRAME_CELLS = 40
# Of whole registers, for a particle in 3D, counted in each kernel's instructions as it ran. The
# solids' are of Accurate's substep with the material, and leave out remaps and smoothing.
MULTIPLICATIONS = {
    "avx512": {"Classic": 44, "Accurate": 53},
    "avx2": {"Classic": 86, "Accurate": 105, "jelly": 142, "sand": 153, "metal": 137},
}
# In Fluid as stiff as water, holds are at their longest.
WATER = {"Stiffness": 2.2e9, "Density": 1000}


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


def time_at_once(simulations: Sequence[Simulation]) -> float:
    """Return the seconds for a frame, if each has a thread and they share nothing."""
    with ThreadPoolExecutor(len(simulations)) as pool:
        return 1 / sum(1 / seconds for seconds in pool.map(Simulation.time_frames, simulations))


def race_threads(start: Callable[[Engine], Simulation], engine: Engine, rounds: int) -> list[str]:
    """The serial part is the time outside parallel regions, over that of one thread.

    Two separate runs at once show what a second core is worth on the machine.
    """
    alone, *pair = (start(replace(engine, threads=1)) for _ in range(3))
    together = start(engine)
    slow, fast, outside, separate = [], [], [], []
    for _ in range(rounds):
        slow.append(alone.time_frames())
        before = engine.library.parallel_seconds()
        fast.append(together.time_frames())
        outside.append(fast[-1] - (engine.library.parallel_seconds() - before))
        separate.append(time_at_once(pair))
    gains = spread(ratios(slow, fast)), spread(ratios(slow, separate))
    figures = spread(slow), *gains, spread(ratios(outside, slow, 100))
    return [f"{together.info().particle_count:,}", *figures, figure(together.peak_megabytes())]


def threads_table(engine: Engine) -> Table:
    gains = f"{engine.threads} threads, times as fast", "Two separate runs at once"
    return Table("Scene", "Particles", "One thread, s a frame", *gains, "Serial part, %", "MB")


def print_threads(splashes: Sequence[Splash], engine: Engine, rounds: int) -> None:
    table = threads_table(engine)
    for splash in [*splashes, *(in_corner(each) for each in splashes if not each.kind.ball)]:
        title = splash.kind.title + (", in a corner" if splash.in_corner else "")
        table.add(title, *race_threads(splash.start, engine, rounds))


def start_dam_with_boxes(count: int, with_steel: bool, engine: Engine) -> Simulation:
    """Four Jelly boxes float in a dam as it breaks. The steel takes far shorter steps."""
    cell = 0.6 / round(0.6 / (8 * 0.18 / count) ** (1 / 3))
    scene = Scene(engine.library, upper=Vector(2, 1, 0.6), cell_size=cell)
    bodies = [("Water", {"Stiffness": 1e6}, box((0, 0, 0), (0.6, 0.5, 0.6)))]
    for x, z in itertools.product((0.1, 0.35), repeat=2):
        jelly = {"Density": 500, "Stiffness": 1e6}
        bodies.append(("Jelly", jelly, box((x, 0.45, z), (0.15, 0.1, 0.15))))
    if with_steel:
        bodies.append(("Metal", {}, box((1.8, 0, 0.25), (0.1, 0.1, 0.1))))
    for material, parameters, surface in bodies:
        scene.add_body(material, parameters, surface=surface.as_mesh())
    # The water's waves cross about 60 cells in a frame.
    return Simulation(engine, scene, frame_interval=2 * cell, duration=2000 * cell)


def print_fields(counts: Sequence[int], engine: Engine, rounds: int) -> None:
    table = threads_table(engine)
    for count, with_steel in itertools.product(counts, (False, True)):
        title = "Water and four Jelly boxes" + (", and distant steel" if with_steel else "")
        start = partial(start_dam_with_boxes, count, with_steel)
        table.add(title, *race_threads(start, replace(engine, method=ACCURATE), rounds))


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


def start_for_limit(name: str, count: int, engine: Engine) -> Simulation:
    """A dense block of fluid lands, or a solid's of `stiff`."""
    if name in KINDS:
        splash = Splash.of(KINDS[name], count)
        splash = replace(splash, other_parameters=engine.library.defaults(splash.kind.material))
    else:
        splash = replace(Splash.of(KINDS["fluid"], count), eddy_speed=0)
        if name == "Classic":
            return splash.start(engine)
        splash = replace(splash, other_parameters=WATER)
    interval = LIMIT_FRAME_CELLS / splash.cells / wave_speed(splash.parameters)
    return splash.start_adaptive(replace(engine, method=ACCURATE), interval)


def print_limit(counts: Sequence[int], engine: Engine, rounds: int) -> None:
    """The limit is the rate if all else were hidden behind multiplications of the widest kind."""
    table = Table("Step", "Particles", "Multiplications, G/s", "Limit, M/s", "M/s", "Share, %")
    peak = partial(engine.library.multiplications_a_second, engine.threads)
    for target, kernels in MULTIPLICATIONS.items():
        with contextlib.suppress(UnavailableError):
            for count, (name, needed) in itertools.product(counts, kernels.items()):
                simulation = start_for_limit(name, count, replace(engine, target=target))
                turns = [(1e-9 * peak(), simulation.advance()) for _ in range(rounds)]
                peaks, ours = zip(*turns, strict=True)
                limits = [1e3 * each / needed for each in peaks]
                figures = peaks, limits, ours, ratios(ours, limits, 100)
                table.add(f"{name}, {target}", f"{count:,}", *map(spread, figures))
            return
    print("\nNot measured: the multiplications are counted for AVX2 and AVX-512 only.")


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
