"""A long job: a dam break, written to a directory as series.pvd and history.csv.

Run it with pvbatch, or under mpiexec. If it is stopped, the same command goes on from there.
"""

import argparse
import re
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from paraview import simple
from vtkmodules.vtkCommonCore import vtkOutputWindow

# Each frame's time, and its file as seen from the directory.
Series = list[tuple[float, str]]


def make_solver(cell_size: float) -> Any:
    """Put a scene of your own here."""
    column = simple.Box(Center=[0.2, 0.25, 0.25], XLength=0.4, YLength=0.5, ZLength=0.5)
    block = simple.Box(Center=[1.05, 0.08, 0.25], XLength=0.12, YLength=0.2, ZLength=0.2)
    parts = [simple.MPMBody(Input=column), simple.MPMCollider(Input=block, Name="Obstacle")]
    return simple.MPMSolver(
        Input=parts, Bounds=[0, 1.5, 0, 0.75, 0, 0.5], CellSize=cell_size, FrameInterval=0.01
    )


def save(path: Path, port: Any, moment: float, **settings: Any) -> None:
    """ParaView raises no exception when a writer fails, so this listens for its errors."""
    errors = []
    window = vtkOutputWindow.GetInstance()
    observer = window.AddObserver("ErrorEvent", lambda *event: errors.append(event))
    writer = simple.CreateWriter(str(path), port, **settings)
    writer.UpdatePipeline(moment)
    window.RemoveObserver(observer)
    if errors:
        sys.exit(f"{path} could not be written.")


def save_frame(path: Path, solver: Any, moment: float) -> None:
    """The script does not hear of another rank's errors, so this reads the frame back."""
    save(path, solver, moment, DataMode="Binary")
    reader = simple.XMLPartitionedPolydataReader(FileName=[str(path)])
    reader.UpdatePipeline()
    counts = {each.GetDataInformation().GetNumberOfPoints() for each in (reader, solver)}
    simple.Delete(reader)
    if len(counts) > 1:
        sys.exit(f"{path} could not be written whole.")


def read_series(index: Path) -> Series:
    entries = ElementTree.parse(index).iter("DataSet") if index.exists() else []
    return [(float(entry.attrib["timestep"]), entry.attrib["file"]) for entry in entries]


def write_series(index: Path, series: Series) -> None:
    """ParaView's .pvd writer cannot add to a series, so the list of its files is made here."""
    root = ElementTree.Element("VTKFile", type="Collection")
    collection = ElementTree.SubElement(root, "Collection")
    for moment, name in series:
        ElementTree.SubElement(collection, "DataSet", timestep=repr(moment), file=name)
    draft = index.with_suffix(".part")
    ElementTree.ElementTree(root).write(draft)
    draft.replace(index)


def show_progress(frame: int, last: int, seconds_each: float) -> None:
    left = timedelta(seconds=round(seconds_each * (last - frame)))
    # pvbatch's own sys.stdout does not flush.
    print(f"Frame {frame} of {last}, {left} left", file=sys.__stdout__, flush=True)


def failed(solver: Any, moment: float) -> bool:
    solver.UpdatePipeline(moment)
    return bool(solver.Status.startswith("Error"))


def run(solver: Any, directory: Path) -> None:
    solver.CheckpointDirectory = str(directory / "checkpoints")
    if failed(solver, 0):
        sys.exit(solver.Status)
    # Frames are filed under the scene's key, so those of a changed scene are not taken for done.
    folder = re.findall("parampm-[0-9a-f]+", solver.Status)[0]
    (directory / folder).mkdir(parents=True, exist_ok=True)
    index = directory / "series.pvd"
    times = list(solver.TimestepValues)
    series = [entry for entry in read_series(index) if entry[1].startswith(folder)]
    done = min(len(series), len(times))
    failure = None
    started = time.monotonic()
    for frame in range(done, len(times)):
        if failed(solver, times[frame]):
            failure = solver.Status
            break
        name = f"{folder}/{frame:06}.pvtp"
        save_frame(directory / name, solver, times[frame])
        series.append((times[frame], name))
        write_series(index, series)
        show_progress(frame, len(times) - 1, (time.monotonic() - started) / (frame + 1 - done))
    reached = times[min(len(series), len(times)) - 1]
    save(directory / "history.csv", simple.OutputPort(solver, 2), reached, Precision=17)
    if failure:
        sys.exit(failure)
    print(solver.Status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--cell-size", type=float, default=0.0125)
    parser.add_argument("--duration", type=float, default=2)
    options = parser.parse_args()
    solver = make_solver(options.cell_size)
    solver.Duration = options.duration
    run(solver, options.directory)


if __name__ == "__main__":
    main()
