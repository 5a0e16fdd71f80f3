"""The examples in data/examples/batch, run as a user would run them."""

import csv
import os
import re
import runpy
import signal
import subprocess
import unittest

import numpy as np
from matplotlib.image import imread
from paraview import simple
from test_parallel import CROWDED, OUTSIDE_MPI

from support import PLUGIN, PROGRAMS, ROOT, WITH_MPI, PluginTest, history, particles

LONG_JOB = ROOT / "data/examples/batch/long_job.py"
SWEEP = LONG_JOB.with_name("sweep.py")
FACTOR_OF_SAFETY = LONG_JOB.with_name("factor_of_safety.py")
CELL_SIZE, FRAMES = 0.1, 12
SMALL = ["--cell-size", CELL_SIZE, "--duration", FRAMES / 100]


def start(script, *arguments, ranks=1):
    launcher = ["mpiexec", "-n", ranks] if ranks > 1 else []
    environment = {**os.environ, **OUTSIDE_MPI, **CROWDED, "PV_PLUGIN_PATH": PLUGIN.parent}
    return subprocess.Popen(
        [str(word) for word in (*launcher, PROGRAMS / "pvbatch", "--dr", script, *arguments)],
        env={name: str(value) for name, value in environment.items() if value is not None},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def by_id(found):
    return {name: values[np.argsort(found["Id"])] for name, values in sorted(found.items())}


def read_columns(path):
    with path.open() as table:
        names, *rows = csv.reader(table)
    return dict(zip(names, np.array(rows, dtype=float).T, strict=True))


class Batch(PluginTest):
    def finish(self, job, fails=False):
        printed = job.communicate()[0]
        self.assertEqual(job.returncode != 0, fails, printed)
        self.assertTrue(fails or not re.search("ERR|WARN", printed), printed)
        return printed

    def kill_after(self, job, words):
        with job:
            self.assertTrue(any(words in line for line in job.stdout))
            os.killpg(job.pid, signal.SIGKILL)

    def test_the_long_job_goes_on_after_a_kill_with_the_same_bits(self):
        self.kill_after(start(LONG_JOB, self.scratch, *SMALL[:3], 0.1), "Frame 3 of 10")
        printed = self.finish(start(LONG_JOB, self.scratch, *SMALL))
        self.assertNotIn("Frame 3 of", printed)
        self.assertIn(f"Frame {FRAMES} of {FRAMES}, 0:00:00 left", printed)
        self.assertIn("Resumed from disk", printed)

        unbroken = runpy.run_path(str(LONG_JOB))["make_solver"](CELL_SIZE)
        series = simple.OpenDataFile(str(self.scratch / "series.pvd"))
        self.assert_close(series.TimestepValues[: FRAMES + 1], np.arange(FRAMES + 1) / 100, 1e-15)
        for time in (0, 0.03, 0.04, 0.05, FRAMES / 100):
            self.assert_same_bits(by_id(particles(series, time)), by_id(particles(unbroken, time)))
        written = read_columns(self.scratch / "history.csv")
        np.testing.assert_array_equal(written["KineticEnergy"], history(unbroken)["KineticEnergy"])
        self.assertIn("Force Obstacle:0", written)

    @unittest.skipUnless(WITH_MPI, "This ParaView has no MPI")
    def test_two_ranks_take_up_the_long_job(self):
        # The job will find its checkpoints, but no series.
        alone = runpy.run_path(str(LONG_JOB))["make_solver"](CELL_SIZE)
        alone.CheckpointDirectory = str(self.scratch / "checkpoints")
        alone.UpdatePipeline(0.02)
        alone.CheckpointDirectory = ""
        options = [*SMALL[:3], 0.04]
        printed = self.finish(start(LONG_JOB, self.scratch, *options, ranks=2))
        self.assertRegex(printed, "(?s)2 ranks of .*computed by .* 1 rank, so")
        self.assertEqual(printed.count("Frame 4 of 4"), 1)
        self.assertEqual(len(list(self.scratch.glob("*/000004/*.vtp"))), 2)
        series = simple.OpenDataFile(str(self.scratch / "series.pvd"))
        self.assert_same_bits(by_id(particles(series, 0.02)), by_id(particles(alone, 0.02)))
        found, expected = by_id(particles(series, 0.04)), particles(alone, 0.04)
        self.assert_close(found["Position"], expected["Position"], 1e-5 * CELL_SIZE)
        self.assertEqual(len(read_columns(self.scratch / "history.csv")["Time"]), 5)

        # The second rank alone cannot write the next frame.
        (next(self.scratch.glob("*/000004")).with_name("000005") / "000005_1.vtp").mkdir(
            parents=True
        )
        printed = self.finish(start(LONG_JOB, self.scratch, *SMALL, ranks=2), fails=True)
        self.assertIn("000005.pvtp could not be written", printed)
        self.assertNotIn("000005", (self.scratch / "series.pvd").read_text())

    def test_a_changed_scene_starts_afresh_and_a_failure_is_the_exit_status(self):
        index = '<VTKFile><DataSet timestep="0" file="parampm-0123456789abcdef/0.pvtp"/></VTKFile>'
        (self.scratch / "series.pvd").write_text(index)
        # At this step the water is stable until it strikes the block.
        unstable = 'TimeStepping="Fixed", TimeStep=0.00167, Gravity=[3000, 0, 0], FrameInterval'
        script = self.scratch / "unstable.py"
        soft = "parts[0].Material.Stiffness = 1e6\n    return simple.MPMSolver("
        text = LONG_JOB.read_text().replace("FrameInterval", unstable)
        script.write_text(text.replace("return simple.MPMSolver(", soft))
        printed = self.finish(start(script, self.scratch, *SMALL), fails=True)
        self.assertRegex(printed, "Error: .*diverged")
        frames = len(re.findall("Frame . of", printed))
        self.assertGreater(frames, 1)
        self.assertEqual((self.scratch / "series.pvd").read_text().count(".pvtp"), frames)
        self.assertEqual(len(read_columns(self.scratch / "history.csv")["Time"]), frames)

    def test_a_sweep_that_fails_leaves_no_results(self):
        (self.scratch / "sweep.csv").write_text("An earlier sweep's")
        printed = self.finish(start(SWEEP, self.scratch, "--angles", 95), fails=True)
        self.assertRegex(printed, "At 95 degrees: Error: .*FrictionAngle")
        self.assertEqual(list(self.scratch.glob("sweep.*")), [])

    def test_the_sweep_finds_that_rougher_sand_runs_out_less(self):
        options = ["--angles", 20, 40, "--cell-size", 0.025]
        self.finish(start(SWEEP, self.scratch, *options, ranks=2 if WITH_MPI else 1))
        angle, runout, height = read_columns(self.scratch / "sweep.csv").values()
        self.assertEqual(list(angle), [20, 40])
        self.assertTrue(runout[0] > runout[1] > 0 and height[0] < height[1] < 0.3)
        picture = imread(self.scratch / "sweep.png")
        blueness = picture[..., 2] - picture[..., 0]
        self.assertTrue((blueness > 0.4).sum() > 400 < (blueness < -0.4).sum(), "two curves")

    def factor_found(self, *options, ranks=1):
        printed = self.finish(start(FACTOR_OF_SAFETY, self.scratch, *options, ranks=ranks))
        return float(re.search("factor of safety is (.*)", printed)[1])

    def test_griffiths_and_lanes_slope_has_its_factor_of_safety(self):
        factor = self.factor_found("--cell-size", 0.97, "--tolerance", 0.012)
        self.assertAlmostEqual(factor, 1.38, delta=0.03 * 1.38)
        self.assertIn("1.0,stands", (self.scratch / "trials.csv").read_text())
        picture = imread(self.scratch / "slip_surface.png")
        self.assertGreater((picture[..., 2] - picture[..., 0] > 0.4).sum(), 400, "a blue line")

    def save_cut(self, material, **parameters):
        """An upright cut 5 high. In undrained clay it stands to 3.83 c over the unit weight."""
        cut = simple.Box(Center=[5, 2.5, 0], XLength=10, YLength=5)
        # This puts NumPy's max, min and so on in the namespace of any script that runs it.
        cut = simple.ProgrammableFilter(Input=cut, Script="output.ShallowCopy(inputs[0].VTKObject)")
        body = simple.MPMBody(Input=cut, Material=material)
        for name, value in parameters.items():
            setattr(body.Material, name, value)
        solver = simple.MPMSolver(Input=body, Dimension=2, CellSize=0.48, WallYMin="Stick")
        solver.Bounds, solver.WallXMin = [0, 16, 0, 6, 0, 0], "Slip"
        simple.SaveState(str(self.scratch / "cut.pvsm"))
        return "--scene", self.scratch / "cut.pvsm"

    def test_a_scene_of_ones_own_may_have_a_factor_under_1(self):
        scene = self.save_cut("Clay", ShearStrength=0.8 * 1800 * 9.8 * 5 / 3.83, PoissonRatio=0.3)
        factor = self.factor_found(*scene, "--tolerance", 0.03, ranks=2 if WITH_MPI else 1)
        self.assertAlmostEqual(factor, 0.8, delta=0.08)

    def test_a_scene_with_no_soil_has_no_factor(self):
        scene = self.save_cut("Jelly", Stiffness=1e6, PoissonRatio=0.2)
        job = start(FACTOR_OF_SAFETY, self.scratch, *scene, "--cell-size", 1.3)
        self.assertIn("stands at any strength", self.finish(job, fails=True))
        self.assertFalse((self.scratch / "slip_surface.png").exists())
