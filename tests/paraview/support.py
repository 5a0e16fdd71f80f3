"""What the plugin's tests share. Importing it loads the plugin."""

import os
import subprocess
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.misc import calldata_type
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.util.vtkConstants import VTK_STRING
from vtkmodules.vtkCommonCore import vtkOutputWindow

ROOT = Path(__file__).resolve().parents[2]
PLUGIN = Path(os.environ["PARAMPM_PLUGIN"])
PROGRAMS = Path(os.environ["PARAMPM_PROGRAMS"])
MAJOR_VERSION = servermanager.vtkSMProxyManager.GetVersionMajor()
WITH_MPI = find_spec("vtkmodules.vtkParallelMPI") is not None
PARTICLES, WALLS, HISTORY = range(3)
# Every frame takes longer than this, so a jump gains exactly one frame each time it is asked.
NO_TIME = 1e-9

simple.LoadPlugin(str(PLUGIN))


def arrays_of(attributes):
    return {
        attributes.GetArrayName(index): vtk_to_numpy(attributes.GetArray(index)).copy()
        for index in range(attributes.GetNumberOfArrays())
    }


def output(source, port=PARTICLES):
    return source.GetClientSideObject().GetOutputDataObject(port)


def particles(source, time=None):
    """The positions and every point array, as a script would fetch them."""
    if time is not None:
        source.UpdatePipeline(time)
    data = servermanager.Fetch(source)
    return {
        "Position": vtk_to_numpy(data.GetPoints().GetData()).copy(),
        **arrays_of(data.GetPointData()),
    }


def history(source):
    return arrays_of(output(source, HISTORY).GetRowData())


def time_shown(source, port=PARTICLES):
    return source[port].GetDataInformation().GetTime()


def status_in_field_data(source, port=PARTICLES):
    return output(source, port).GetFieldData().GetAbstractArray("Status").GetValue(0)


def run_program(command, cwd=None, **variables):
    """Run a ParaView program or a tool to its end. A variable given as None is unset."""
    environment = {**os.environ, **variables}
    return subprocess.run(
        [str(word) for word in command],
        env={name: str(value) for name, value in environment.items() if value is not None},
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def link_plugin(tree):
    """Put the plugin where the tools and the manual expect it in that tree."""
    (tree / "build/lib").mkdir(parents=True)
    (tree / "build/lib/ParaMPM").symlink_to(PLUGIN.parent)


class PluginTest(unittest.TestCase):
    """Starts from an empty pipeline, and fails on a VTK error or warning that it did not take."""

    def setUp(self):
        self.errors = self.collect("ErrorEvent")
        self.warnings = self.collect("WarningEvent")
        scratch = tempfile.TemporaryDirectory(prefix="with spaces ")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def tearDown(self):
        self.clear_pipeline()
        self.assertEqual(self.errors + self.warnings, [])

    def clear_pipeline(self):
        for proxy in [*simple.GetViews(), *reversed(simple.GetSources().values())]:
            simple.Delete(proxy)
        for proxy in simple.GetLayouts().values():
            simple.RemoveLayout(proxy)
        for proxy in servermanager.ProxyManager().GetProxiesInGroup("lookup_tables").values():
            simple.Delete(proxy)
        simple.GetAnimationScene().AnimationTime = 0

    def collect(self, event):
        messages = []

        @calldata_type(VTK_STRING)
        def keep(_window, _event, text):
            messages.append(text)

        window = vtkOutputWindow.GetInstance()
        self.addCleanup(window.RemoveObserver, window.AddObserver(event, keep))
        return messages

    def take_one(self, messages):
        taken = messages.copy()
        messages.clear()
        self.assertEqual(len(taken), 1, taken)
        return taken[0]

    def take_failure(self, source):
        """Check how the last update failed, and return its message."""
        error = self.take_one(self.errors)
        self.assert_empty(source)
        self.assertRegex(source.Status, "^Error: ")
        self.assertEqual(status_in_field_data(source), source.Status)
        message = source.Status.removeprefix("Error: ")
        self.assertIn(message, error)
        return message

    def assert_empty(self, source):
        self.assertEqual(output(source, PARTICLES).GetNumberOfPoints(), 0)
        self.assertEqual(output(source, WALLS).GetNumberOfPoints(), 0)
        self.assertEqual(output(source, HISTORY).GetNumberOfRows(), 0)

    def assert_same_bits(self, actual, expected):
        self.assertEqual(list(actual), list(expected))
        for name, values in expected.items():
            self.assertGreater(values.size, 0)
            self.assertEqual(actual[name].dtype, values.dtype, name)
            self.assertTrue(actual[name].tobytes() == values.tobytes(), f"{name} differs")

    def assert_close(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
