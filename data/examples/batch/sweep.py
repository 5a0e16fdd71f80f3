"""A sweep: a column of sand collapses at each friction angle. It writes sweep.csv and sweep.png.

Run it with pvbatch, or under mpiexec. If it is stopped, the same command goes on from there.
"""

import argparse
import csv
import sys
from pathlib import Path

from matplotlib.figure import Figure
from paraview import simple

WIDTH, HEIGHT = 0.2, 0.3  # of the column, in metres
AT_REST = 1.0  # seconds
COLUMNS = ["Friction angle (degrees)", "Runout (m)", "Height of the heap (m)"]


def collapse(angles: list[float], cell_size: float, checkpoints: Path) -> list[list[float]]:
    column = simple.Box(Center=[WIDTH / 2, HEIGHT / 2, 0], XLength=WIDTH, YLength=HEIGHT)
    sand = simple.MPMBody(Input=column, Material="Sand")
    sand.Material.Stiffness = 1e6
    solver = simple.MPMSolver(Input=sand, Dimension=2, CellSize=cell_size, WallYMin="Stick")
    solver.Bounds = [0, 1.5, 0, 0.4, 0, 0]
    solver.Duration, solver.FrameInterval = AT_REST, AT_REST / 10
    solver.CheckpointDirectory = str(checkpoints)
    rows = []
    for angle in angles:
        sand.Material.FrictionAngle = angle
        solver.UpdatePipeline(AT_REST)
        if solver.Status.startswith(("Error", "Aborted")):
            sys.exit(f"At {angle:g} degrees: {solver.Status}")
        _, front, _, top, _, _ = solver.GetDataInformation().GetBounds()
        rows.append([angle, front - WIDTH, top])
        print(f"At {angle:g} degrees it runs out {front - WIDTH:.3f} m, and stands {top:.3f} m")
    return rows


def plot(rows: list[list[float]], path: Path) -> None:
    """With Matplotlib, which unlike ParaView's charts needs no display."""
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    angles, *results = zip(*sorted(rows), strict=True)
    for label, values in zip(COLUMNS[1:], results, strict=True):
        axes.plot(angles, values, "o-", label=label)
    axes.set(xlabel=COLUMNS[0], ylim=(0, None), title="A column of sand collapses")
    axes.legend()
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--angles", type=float, nargs="+", default=[20, 25, 30, 35, 40, 45])
    parser.add_argument("--cell-size", type=float, default=0.01)
    options = parser.parse_args()
    directory = options.directory.expanduser()
    directory.mkdir(parents=True, exist_ok=True)
    # So that an earlier sweep's results are not taken for this one's, if it fails.
    for name in ("sweep.csv", "sweep.png"):
        (directory / name).unlink(missing_ok=True)
    rows = collapse(options.angles, options.cell_size, directory / "checkpoints")
    draft = directory / "sweep.part"
    with draft.open("w", newline="") as table:
        csv.writer(table).writerows([COLUMNS, *rows])
    draft.replace(directory / "sweep.csv")
    plot(rows, directory / "sweep.png")


if __name__ == "__main__":
    main()
