"""State files, Save Data and Save Animation. Traces are made in the GUI, by test_gui.py."""

import csv
import runpy

import pictures
from paraview import simple, smstate
from scenes import cube, sheet, solve

from support import HISTORY, NO_TIME, WALLS, PluginTest, arrays_of, history, output, particles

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


class RestoreScene(PluginTest):
    def build(self):
        table = self.scratch / "stroke.csv"
        table.write_text("Time,X\n0,0\n0.2,0.3\n")
        jelly = simple.MPMBody(Input=cube(0.4), Material="Jelly", AngularVelocity=[0, 1, 0])
        jelly.Material.PoissonRatio = 0.25
        ram = simple.MPMCollider(Input=cube(0.4, [-0.5, 0, 0]), Center=[0, 0, 0], Friction=0.2)
        ram.Motion = simple.CSVReader(FileName=str(table))
        ram.AngularVelocity = [0, 0, 1]
        tap = simple.MPMEmitter(Input=sheet(0.3, 0.1), Velocity=[0, -3, 0], StartTime=0.02)
        tap.Material.Viscosity = 2
        show(solve(jelly, ram, tap, registrationName="solver", WallYMin="Stick"))

    def frame(self):
        solver = simple.FindSource("solver")
        return particles(solver, 0.2), history(solver)

    def test_a_state_file_gives_the_same_bits(self):
        self.build()
        expected = self.frame()
        loaders = {"state.pvsm": simple.LoadState, "state.py": runpy.run_path}
        for name in loaders:
            save_state(self.scratch / name)
        for name, load in loaders.items():
            with self.subTest(name):
                self.clear_pipeline()
                load(str(self.scratch / name))
                for table, before in zip(self.frame(), expected, strict=True):
                    self.assert_same_bits(table, before)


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

    def test_a_history_reads_back_whatever_its_colliders_are_called(self):
        names = {'6" ram': "6_ ram", "a<b & c": "a_b _ c", "one\r\ntwo": "one__two", "é, >": "é, _"}
        rams = [
            simple.MPMCollider(Input=sheet(-0.3 - 0.2 * n), Name=name)
            for n, name in enumerate(names)
        ]
        solver = solve(simple.MPMBody(Input=cube(0.4)), *rams)
        solver.UpdatePipeline(0.2)
        simple.GetAnimationScene().AnimationTime = 0.2
        expected = history(solver)
        self.assertLessEqual({f"Force {name}" for name in names.values()}, set(expected))
        self.assertLess(expected["Force 6_ ram"][-1, 1], 0)

        simple.SaveData(str(self.scratch / "history.vtt"), solver[HISTORY], DataMode="Binary")
        reader = simple.OpenDataFile(str(self.scratch / "history.vtt"))
        reader.UpdatePipeline()
        self.assert_same_bits(arrays_of(output(reader).GetRowData()), expected)

        simple.SaveData(str(self.scratch / "history.csv"), solver[HISTORY], Precision=17)
        with (self.scratch / "history.csv").open(newline="", encoding="utf-8") as table:
            rows = list(csv.DictReader(table))
        for column in (f"Force {name}" for name in names.values()):
            self.assert_close(
                [float(row[f"{column}:1"]) for row in rows], expected[column][:, 1], 0
            )

    def test_names_that_would_share_a_column_are_refused(self):
        rams = [simple.MPMCollider(Input=sheet(-0.5), Name=name) for name in ("A&B", "A<B")]
        solver = solve(simple.MPMBody(Input=cube(0.4)), *rams)
        solver.UpdatePipeline(0)
        self.assertRegex(self.take_failure(solver), '"Force A_B".* another Name')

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
