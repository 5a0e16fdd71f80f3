"""Runs in the GUI's Python shell during a replay, and writes down what it finds for test_gui.py."""

import json
import math
import os
from pathlib import Path

import pictures
from paraview import simple, smstate, smtrace

DIRECTORY = Path(os.environ["PARAMPM_PROBE_DIRECTORY"])


def note(name):
    source = [found for found in simple.GetSources().values() if found.GetProperty("Status")][-1]
    view = simple.GetRenderViews()[-1]
    display = simple.GetDisplayProperties(source, view)
    colours = simple.GetColorTransferFunction("Velocity")
    facts = {
        "views": len(simple.GetViews()),
        "time": source.GetDataInformation().GetTime(),
        "status": source.Status,
        "time_limit": source.TimeLimit,
        "mode": view.InteractionMode.GetData(),
        "focal_point": view.CameraFocalPoint[:],
        "distance": math.dist(view.CameraPosition[:], view.CameraFocalPoint[:]),
        "half_height": view.CameraParallelScale,
        "up": max(range(3), key=lambda axis: view.CameraViewUp[axis]),
        "visible": display.Visibility,
        "radius": display.GaussianRadius,
        "point_size": display.PointSize,
        "coloured_by": display.ColorArrayName[1],
        "legend": bool(display.IsScalarBarVisible(view.SMProxy)),
        "speeds": [colours.RGBPoints[0], colours.RGBPoints[-4]],
    }
    (DIRECTORY / f"{name}.json").write_text(json.dumps(facts))


def note_scene(name):
    solver = simple.FindSource("MPMSolver1")
    facts = {
        "bounds": solver.Bounds[:],
        "particles": solver.GetDataInformation().GetNumberOfPoints(),
        "walls_and_colliders": solver[1].GetDataInformation().GetBounds(),
    }
    (DIRECTORY / f"{name}.json").write_text(json.dumps(facts))


def note_chart(name):
    (shown,) = simple.GetViews("XYChartView")[0].Representations
    (DIRECTORY / f"{name}.json").write_text(json.dumps(sorted(shown.SeriesVisibility)))


def shrink_the_scene(times):
    simple.FindSource("Sphere1").Radius /= times
    solver = simple.FindSource("MPMSolver1")
    solver.Bounds = [side / times for side in solver.Bounds]
    solver.CellSize /= times
    simple.Render()


def picture(name):
    pictures.take(simple.GetRenderViews()[-1], f"{name}.png")


def start_trace():
    tracer = smtrace.start_trace()
    tracer.SetPropertiesToTraceOnCreate(tracer.RECORD_ALL_PROPERTIES)


def save_trace_and_states():
    (DIRECTORY / "trace.py").write_text(smtrace.stop_trace())
    options = simple.servermanager.ProxyManager().NewProxy("pythontracing", "PythonStateOptions")
    options.GetProperty("PropertiesToTraceOnCreate").SetElement(0, 0)
    (DIRECTORY / "state.py").write_text(smstate.get_state(options))
    simple.SaveState(str(DIRECTORY / "state.pvsm"))
