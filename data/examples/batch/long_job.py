"""A long job: a dam break, written to a directory as series.pvd and history.csv.

Run it with pvbatch, or under mpiexec. If it is stopped, the same command goes on from there.
"""

import argparse
import csv
import os
import re
import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from paraview import servermanager, simple
from vtkmodules.vtkCommonCore import vtkOutputWindow

FILE_END = b"</VTKFile>\n"
SERIES_START = b'<VTKFile type="Collection">\n<Collection>\n'
SERIES_END = b"</Collection>\n" + FILE_END


def make_solver(cell_size: float) -> Any:
    """Put a scene of your own here."""
    column = simple.Box(Center=[0.2, 0.25, 0.25], XLength=0.4, YLength=0.5, ZLength=0.5)
    block = simple.Box(Center=[1.05, 0.08, 0.25], XLength=0.12, YLength=0.2, ZLength=0.2)
    parts = [simple.MPMBody(Input=column), simple.MPMCollider(Input=block, Name="Obstacle")]
    return simple.MPMSolver(
        Input=parts, Bounds=[0, 1.5, 0, 0.75, 0, 0.5], CellSize=cell_size, FrameInterval=0.01
    )


def save_draft(path: Path, port: Any, moment: float, **settings: Any) -> Path:
    """ParaView raises no exception when a writer fails, so this listens for its errors."""
    errors = []
    window = vtkOutputWindow.GetInstance()
    observer = window.AddObserver("ErrorEvent", lambda *event: errors.append(event))
    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    writer = simple.CreateWriter(str(path), port, **settings)
    writer.FileName = str(draft)
    writer.UpdatePipeline(moment)
    window.RemoveObserver(observer)
    if errors or not draft.exists():
        sys.exit(f"{path} could not be written. Is the disk full?")
    return draft


def save_frame(path: Path, solver: Any, moment: float) -> None:
    """The script does not hear of another rank's errors, so this reads the frame back."""
    path.unlink(missing_ok=True)
    draft = save_draft(path, solver, moment, DataMode="Binary")
    reader = servermanager.sources.XMLPartitionedPolydataReader(FileName=[str(draft)])
    reader.UpdatePipeline()
    counts = {each.GetDataInformation().GetNumberOfPoints() for each in (reader, solver)}
    if len(counts) > 1 or not is_whole(draft):
        sys.exit(f"{path} could not be written whole. Is the disk full?")
    draft.replace(path)


def save_history(path: Path, solver: Any, times: list[float]) -> None:
    """ParaView's CSV writer does not notice a full disk, so this counts the rows."""
    draft = save_draft(path, simple.OutputPort(solver, 2), times[-1], Precision=17)
    with draft.open(newline="", errors="replace") as table:
        rows = sum(1 for _ in csv.reader(table))
    if rows != 1 + len(times) or not ends_with(draft, b"\n"):
        sys.exit(f"{path} could not be written whole. Is the disk full?")
    draft.replace(path)


def ends_with(path: Path, ending: bytes) -> bool:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(ending), 0))
        return file.read() == ending


def is_whole(frame: Path) -> bool:
    """Whether a frame's file and all its pieces are there, and none is cut short."""
    try:
        pieces = ElementTree.parse(frame).iter("Piece")
        return all(ends_with(frame.parent / each.attrib["Source"], FILE_END) for each in pieces)
    except (OSError, ElementTree.ParseError):
        return False


def series_entry(index: Path, frame: Path, moment: float) -> bytes:
    name = str(frame.relative_to(index.parent))
    entry = ElementTree.Element("DataSet", timestep=repr(moment), file=name)
    return ElementTree.tostring(entry) + b"\n"


def write_series(index: Path, frames: dict[Path, float]) -> None:
    """ParaView's .pvd writer cannot add to a series, so the list of its files is made here."""
    entries = b"".join(series_entry(index, *frame) for frame in frames.items())
    draft = index.with_suffix(".part")
    draft.write_bytes(SERIES_START + entries + SERIES_END)
    draft.replace(index)


def add_to_series(index: Path, frame: Path, moment: float) -> None:
    """In place, so that a late frame costs no more than an early one."""
    ending = series_entry(index, frame, moment) + SERIES_END
    with index.open("r+b", buffering=0) as file:
        start = file.seek(-len(SERIES_END), os.SEEK_END)
        if file.write(ending) != len(ending):
            file.truncate(file.seek(start))
            file.write(SERIES_END)
            sys.exit(f"{index} could not be written whole. Is the disk full?")


def show_progress(frame: int, last: int, seconds_left: float) -> None:
    left = timedelta(seconds=round(seconds_left))
    # pvbatch's own sys.stdout does not flush.
    print(f"Frame {frame} of {last}, {left} left", file=sys.__stdout__, flush=True)


def failed(solver: Any, moment: float) -> bool:
    solver.UpdatePipeline(moment)
    return bool(solver.Status.startswith(("Error", "Aborted")))


def run(solver: Any, directory: Path) -> None:
    solver.CheckpointDirectory = str(directory / "checkpoints")
    solver.TimeLimit = 0
    if failed(solver, 0):
        sys.exit(solver.Status)
    # Frames are filed under the scene's key, so those of a changed scene are not taken for done.
    folder = directory / re.findall("Checkpoint files (parampm-[0-9a-f]+)", solver.Status)[-1]
    folder.mkdir(parents=True, exist_ok=True)
    times = list(solver.TimestepValues)
    paths = [folder / f"{frame:06}.pvtp" for frame in range(len(times))]
    # The files say what is done. The series is only a list of them.
    done = {path: moment for path, moment in zip(paths, times, strict=True) if is_whole(path)}
    index = directory / "series.pvd"
    write_series(index, done)
    lacking = [frame for frame, path in enumerate(paths) if path not in done]
    started = time.monotonic()
    for count, frame in enumerate(lacking, 1):
        if failed(solver, times[frame]):
            print(solver.Status, file=sys.__stderr__, flush=True)
            if frame > 0:
                save_history(directory / "history.csv", solver, times[:frame])
            sys.exit(f"The simulation failed at frame {frame}.")
        save_frame(paths[frame], solver, times[frame])
        add_to_series(index, paths[frame], times[frame])
        seconds_each = (time.monotonic() - started) / count
        show_progress(frame, len(times) - 1, seconds_each * (len(lacking) - count))
    if failed(solver, times[-1]):
        sys.exit(solver.Status)
    save_history(directory / "history.csv", solver, times)
    write_series(index, dict(zip(paths, times, strict=True)))
    if lost := [path for path in paths if not is_whole(path)]:
        sys.exit(f"{lost[0]} was lost while the job ran. Run it again.")
    print(solver.Status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--cell-size", type=float, default=0.0125)
    parser.add_argument("--duration", type=float, default=2)
    options = parser.parse_args()
    solver = make_solver(options.cell_size)
    solver.Duration = options.duration
    run(solver, options.directory.expanduser())


if __name__ == "__main__":
    main()
