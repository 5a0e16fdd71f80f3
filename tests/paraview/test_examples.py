"""Each example of a scene against its regression image, which is left in the working directory."""

import math
import re
import runpy

import numpy as np
import pictures
from paraview import simple

from support import ROOT, PluginTest, arrays_of, history, output, particles

EXAMPLES = ROOT / "data" / "examples"


def curves():
    """What the charts draw, by name: each series, and what it is drawn against."""
    found = {}
    for chart in simple.GetViews("XYChartView"):
        for shown in chart.Representations:
            columns = arrays_of(output(shown.Input).GetRowData())
            for name in shown.SeriesVisibility:
                found[name] = columns[shown.XArrayName[0]], columns[name]
    return found


class Examples(PluginTest):
    def check(self, name, time, settings=None, **constants):
        """Play to a time so early that no backend's rounding has grown to a pixel."""
        script = (EXAMPLES / f"{name}.py").read_text()
        for constant, value in constants.items():
            script, count = re.subn(rf"(?m)^{constant} = \S+", f"{constant} = {value}", script)
            self.assertEqual(count, 1)
        for setting, value in {"Precision": "Double", **(settings or {})}.items():
            first = "solver.UpdatePipeline(0)"
            self.assertIn(first, script)
            script = script.replace(first, f"solver.{setting} = {value!r}\n{first}")
        (self.scratch / "example.py").write_text(script)
        simple.CreateRenderView(ViewSize=[400, 400])
        # As the GUI runs it. A Programmable Source fills __main__ with NumPy's names.
        example = runpy.run_path(str(self.scratch / "example.py"), run_name="__main__")
        solver = example["solver"]
        before = time - (solver.FrameInterval or solver.Duration / 200)
        for path, moment in ((self.scratch / "early", before), (name, time)):
            for view in simple.GetViews():
                view.ViewTime = moment
            pictures.take(example["view"], f"{path}.png")
        simple.RenderAllViews()
        pictures.assert_matches(f"{name}.png", name)
        with self.assertRaisesRegex(AssertionError, "differs from"):
            pictures.assert_matches(self.scratch / "early.png", name)
        return solver

    def test_each_has_a_test_and_is_in_the_manual(self):
        manual = (ROOT / "docs" / "examples.md").read_text()
        for name in (path.stem for path in EXAMPLES.glob("*.py")):
            self.assertIn(f"`{name}`", manual)
            self.assertTrue(name == "falling_block" or hasattr(self, f"test_{name}"), name)

    def test_dam_break(self):
        self.check("dam_break", 0.4)

    def test_pour_into_cup(self):
        self.check("pour_into_cup", 0.15)

    def test_paddle_wheel(self):
        self.check("paddle_wheel", 0.2)

    def test_jelly_in_water(self):
        self.check("jelly_in_water", 0.32)

    def test_smooth_surface(self):
        self.check("smooth_surface", 0.1, cell_size=0.025)

    def test_stamping(self):
        solver = self.check(
            "stamping", 0.08, {"MassScaling": 1e5, "FrameInterval": 0.01}, cell_size=0.002
        )
        self.assertIn("MassScaling", self.take_one(self.warnings))
        # The wall passes on the force, and bears no more than its tensile strength of 300 MPa.
        tearing = math.pi * 0.036 * 0.002 * 2 / math.sqrt(3) * 300e6
        self.assertTrue(0.4 * tearing < 1000 * curves()["Punch"][1].max() < tearing)
        self.assertAlmostEqual(history(solver)["Center Holder"][-1, 2], 0.003, delta=0.0005)
        thickened, thinned = simple.FindSource("Cup").PointData["Thinning"].GetRange()
        self.assertTrue(-30 < thickened < -3 and 3 < thinned < 30, (thickened, thinned))

    def test_crash(self):
        self.check("crash", 0.00025, cell_size=0.0025)
        drawn = curves()
        crush, force = drawn["Force"]
        self.assertAlmostEqual(crush[-1], 3.75)
        # It buckles at about the load that would squash it, and then folds with far less.
        squash = 4 * 0.0555 * 0.0025 * 250e6
        self.assertAlmostEqual(1000 * force.max() / squash, 1, delta=0.1)
        self.assertLess(force[-1], 0.8 * force.max())
        self.assertAlmostEqual(drawn["Work"][1][-1] / (force[1:].mean() * 0.00375), 1, delta=0.02)

    def test_earthquake(self):
        """With a record of the user's own, which is a jolt of 1 g."""
        jolt = self.scratch / "jolt.AT2"
        header = "A\nB\nACCELERATION TIME SERIES IN UNITS OF G\nNPTS= 3, DT= 0.05 SEC\n"
        jolt.write_text(f"{header}0 1 1\n")
        solver = self.check("earthquake", 0.09, cell_size=0.3, record=repr(str(jolt)))
        # The ground alone gives the house its momentum.
        shear, rows = np.nan_to_num(curves()["Shear"][1]), history(solver)
        self.assert_close(1000 * 0.01 * shear.cumsum(), -2 * rows["Momentum"][:, 0], 20)
        self.assertGreater(abs(shear).max(), 0.5 * 2 * 9.8 * rows["Mass"][0] / 1000)
        self.assertGreater(particles(solver)["Damage"].max(), 0.5)
        self.assertEqual(particles(solver, 0.01)["Damage"].max(), 0)

    def test_perforation(self):
        solver = self.check("perforation", 2e-5, cell_size=0.001, speed=450)
        solver.Precision = "Single"
        found = particles(solver, 1e-4)
        shot = found["Body"] == 1
        plug = ~shot & (found["Position"][:, 0] < 0.005)
        exit_speed = -found["Velocity"][shot, 1].mean()
        # Recht and Ipson's: less than if it had only shared its momentum with the plug.
        self.assertTrue(200 < exit_speed < 450 * 80 / 92, exit_speed)
        self.assertGreater(-found["Velocity"][plug, 1].mean(), exit_speed)

    def test_wet_slope(self):
        solver = self.check("wet_slope", 1.5, {"FrameInterval": 0.25}, cell_size=1)
        solver.Precision = "Single"
        self.assertLess(abs(particles(solver, 0.25)["Displacement"]).max(), 1e-3)
        particles(solver, 6)
        rows = history(solver)
        # The table is 3.45 above the gauge, and falls by 0.15.
        self.assertAlmostEqual(rows["PorePressure Piezometer"][0] / 33060, 1, delta=0.05)
        # The record is over by 5 s, so it is the slide that moves the wall.
        travel = rows["Center Wall"][:, 0] - rows["Center Wall"][0, 0]
        self.assertLess(abs(travel[rows["Time"] < 4]).max(), 0.05)
        self.assertGreater(travel[-1], 0.25)

    def test_debris_flow(self):
        solver = self.check("debris_flow", 2, {"FrameInterval": 1}, cell_size=4)
        solver.Precision = "Single"
        depths = simple.FindSource("Depths")
        # The outline has 997 square metres, and by then the flow is out on the fan.
        volume = particles(simple.IntegrateVariables(Input=depths), 16)["Thickness"]
        self.assertAlmostEqual(volume[0] / (4 * 997), 1, delta=0.01)
        self.assertGreater(history(solver)["Center Debris"][-1, 0], 2_600_105)

    def test_wave_and_bricks(self):
        solver = self.check("wave_and_bricks", 0.25, cell_size=0.02)
        solver.Precision = "Single"
        # The wall stands until the wave comes, and then its bricks go their own ways.
        for time, fallen in ((0.25, False), (0.9, True)):
            found = particles(solver, time)
            bricks = [found["Displacement"][found["Body"] == body] for body in range(4, 16)]
            moved = [np.linalg.norm(own.mean(axis=0)) for own in bricks if len(own)]
            self.assertTrue(np.ptp(moved) > 0.1 if fallen else max(moved) < 1e-3, moved)

    def test_drop(self):
        solver = self.check("drop", 0.012, cell_size=0.004)
        solver.Precision = "Single"
        found = particles(solver, 0.06)
        ring, shelf = (found["Position"][found["Body"] == body, 1] for body in (1, 0))
        self.assertGreater(ring.min(), shelf.max())
        rows = history(solver)
        total = rows["KineticEnergy"] + rows["StrainEnergy"] + rows["PotentialEnergy"]
        self.assertLess(total.max(), 1.005 * total[0])

    def test_landslide(self):
        self.check("landslide", 4.4, cell_size=4)

    def test_snowball(self):
        self.check("snowball", 0.015, cell_size=0.01)
