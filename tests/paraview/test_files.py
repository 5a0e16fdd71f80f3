"""State files, Save Data and Save Animation. Traces are made in the GUI, by test_gui.py."""

import csv
import runpy

import pictures
from paraview import simple, smstate

from support import HISTORY, NO_TIME, WALLS, PluginTest, particles

SCENE = {
    "Stiffness": 250,
    "ParticleCount": 1600,
    "Backend": "Serial",
    "Precision": "Double",
    "Velocity": [1, -6, 0],
    "Duration": 0.1,
    "FrameInterval": 0.02,
    "OutputArrays": ["Velocity", "Stress"],
}


def show(source):
    view = simple.CreateRenderView(ViewSize=[200, 200])
    display = simple.Show(source, view)
    simple.Show(source[WALLS], view)
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    simple.Render(view)
    return view, display


class Restore(PluginTest):
    def build(self):
        source = simple.MPMSimulation(registrationName="block", **SCENE)
        _, display = show(source)
        self.assertEqual(display.ColorArrayName[1], "Velocity")
        display.PointSize = 11
        simple.ColorBy(display, ("POINTS", "Id"))
        self.expected = particles(source, 0.1)
        source.TimeLimit = 12

    def assert_restored(self):
        source = simple.FindSource("block")
        self.assertEqual(source.TimeLimit, 0)
        self.assert_same_bits(particles(source, 0.1), self.expected)
        display = simple.GetDisplayProperties(source, simple.GetRenderViews()[0])
        self.assertEqual((display.PointSize, display.ColorArrayName[1]), (11, "Id"))

    def test_a_state_file_keeps_the_scene_and_its_look_but_not_the_time_limit(self):
        for name, load in (("state.pvsm", simple.LoadState), ("state.py", runpy.run_path)):
            with self.subTest(name):
                self.build()
                save_state(self.scratch / name)
                self.clear_pipeline()
                load(str(self.scratch / name))
                self.assert_restored()
                self.clear_pipeline()


def save_state(path):
    if path.suffix == ".py":
        path.write_text(smstate.get_state())
    else:
        simple.SaveState(str(path))


class Save(PluginTest):
    def setUp(self):
        super().setUp()
        # Saving goes a frame at a time, which no limit cuts.
        self.source = simple.MPMSimulation(TimeLimit=NO_TIME, **SCENE)

    def test_data_of_all_time_steps_reads_back_with_the_same_bits_and_times(self):
        path = str(self.scratch / "block.pvd")
        # With Debian 12's Expat, ParaView 5.11 cannot read any file in the default mode, Appended.
        simple.SaveData(path, self.source, WriteTimeSteps=1, DataMode="Binary")
        reader = simple.PVDReader(FileName=path)
        self.assert_close(reader.TimestepValues[:], self.source.TimestepValues[:], 1e-12)
        fresh = simple.MPMSimulation(**SCENE)
        for time in reader.TimestepValues:
            self.assert_same_bits(particles(reader, time), particles(fresh, time))

    def test_the_history_saves_as_csv(self):
        self.source.TimeLimit = 0
        simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
        self.source.UpdatePipeline(0.1)
        simple.SaveData(str(self.scratch / "history.csv"), self.source[HISTORY])
        with (self.scratch / "history.csv").open() as table:
            times = [float(row["Time"]) for row in csv.DictReader(table)]
        self.assert_close(times, [0, 0.02, 0.04, 0.06, 0.08, 0.1], 1e-12)

    def test_an_animation_has_each_frame_in_turn(self):
        view, _ = show(self.source)
        simple.SaveAnimation(str(self.scratch / "frame.png"), view)
        saved = [pictures.read(path) for path in sorted(self.scratch.glob("frame.*.png"))]
        self.assertEqual(len(saved), 6)
        self.source.TimeLimit = 0
        for frame, time in enumerate(self.source.TimestepValues):
            view.ViewTime = time
            simple.SaveScreenshot(str(self.scratch / "still.png"), view)
            still = pictures.read(self.scratch / "still.png")
            same = [n for n, one in enumerate(saved) if pictures.wrong_pixels(one, still) == 0]
            self.assertEqual(same, [frame])
