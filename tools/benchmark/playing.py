"""What ParaView adds to the bare steps: frames, their output and checkpoints. Needs pvpython."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from library import Engine, Simulation
from paraview import simple
from report import Table, ratios, spread
from splash import BLOCK_SIDE, KINDS, LANDING_SPEED, WAVE_SPEED, Splash
from vtkmodules.util.numpy_support import vtk_to_numpy

PLAYED_STEPS = 50
ROUND_FRAMES = 4


def block_source(splash: Splash, engine: Engine, rounds: int, **settings: float) -> Any:
    source = simple.MPMSimulation(Dimension=3, ParticleCount=splash.count, **settings)
    source.GridResolution = splash.cells
    source.Backend = "CUDA" if engine.target == "cuda" else "OpenMP"
    source.Threads = engine.threads
    source.Stiffness = WAVE_SPEED**2
    source.BlockOrigin = [(1 - BLOCK_SIDE) / 2, 3 / splash.cells, (1 - BLOCK_SIDE) / 2]
    source.BlockSize = [BLOCK_SIDE] * 3
    source.Velocity = [0, -LANDING_SPEED, 0]
    source.TimeStepping, source.TimeStep = "Fixed", splash.dt
    source.FrameInterval = PLAYED_STEPS * splash.dt
    source.Duration = source.FrameInterval * ROUND_FRAMES * rounds
    source.UpdatePipeline(0)
    return source


def play_round(source: Any, turn: int) -> float:
    """Return the millions of particle-steps a second."""
    started = time.perf_counter()
    for frame in range(ROUND_FRAMES):
        source.UpdatePipeline((turn * ROUND_FRAMES + frame + 1) * source.FrameInterval)
    seconds = time.perf_counter() - started
    return float(1e-6 * source.ParticleCount * ROUND_FRAMES * PLAYED_STEPS / seconds)


def frame_bytes(source: Any, splash: Splash, engine: Engine) -> tuple[int, int]:
    """Return those of a frame's output, and of its checkpoint."""
    output = source.GetClientSideObject().GetOutputDataObject(0)
    data = output.GetPointData()
    arrays = output.GetPoints().GetData(), *map(data.GetArray, range(data.GetNumberOfArrays()))
    run = {"frame_interval": splash.dt, "duration": splash.dt, "cache_limit": 1e6}
    probe = Simulation(engine, splash.scene(engine), **run)
    probe.seek(1)
    return sum(vtk_to_numpy(array).nbytes for array in arrays), probe.info().checkpoint_bytes


def time_filling(sizes: tuple[int, int], threads: int, kept: list[Any]) -> float:
    """Return the seconds to do no more than fill new memory for a round's frames."""
    started = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(ROUND_FRAMES):
            output, checkpoint = (np.empty(size, np.uint8) for size in sizes)
            kept.append(checkpoint)
            for array in output, checkpoint:
                list(pool.map(lambda part: part.fill(1), np.array_split(array, threads)))
    return time.perf_counter() - started


def print_playing(plugin: Path, engine: Engine, count: int, rounds: int) -> None:
    """The bare steps are the same ones through the C API, as one frame for each round."""
    splash = replace(Splash.of(KINDS["fluid"], count), eddy_speed=0)
    simple.LoadPlugin(str(plugin), ns=vars(simple))
    sources = (
        block_source(splash, engine, rounds, CacheLimit=0),
        block_source(splash, engine, rounds),
    )
    points = sources[0].GetClientSideObject().GetOutputDataObject(0).GetPoints().GetData()
    position = vtk_to_numpy(points).astype(np.float64)
    bare = splash.start(engine, ROUND_FRAMES * PLAYED_STEPS, position)
    framed = splash.start(engine, PLAYED_STEPS, position)
    sizes = frame_bytes(sources[0], splash, engine)
    kept: list[Any] = []

    turns = [
        (
            bare.advance(),
            framed.advance(ROUND_FRAMES),
            *(play_round(each, turn) for each in sources),
            time_filling(sizes, engine.threads, kept),
        )
        for turn in range(rounds)
    ]
    unbroken, *others, filling = zip(*turns, strict=True)
    frames = f"Frames of {PLAYED_STEPS} steps add, %"
    played = "With pvpython's output", "And checkpoints", "Only filling that much new memory"
    table = Table("Particles", "Bare steps, M/s", frames, *played)
    added = [[part - 100 for part in ratios(unbroken, rates, 100)] for rates in others]
    steps = 1e-6 * count * ROUND_FRAMES * PLAYED_STEPS
    added.append(ratios(filling, [steps / rate for rate in unbroken], 100))
    table.add(f"{count:,}", spread(unbroken), *map(spread, added))
