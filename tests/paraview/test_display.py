"""Particles are drawn at their true size."""

import math

import numpy as np
import pictures
from paraview import simple
from scenes import cube, solve

from support import PluginTest


def radius_drawn(shown):
    simple.Render()
    return shown.GaussianRadius if shown.Representation == "Point Gaussian" else None


def ball_of(volume):
    return (volume * 3 / 4 / math.pi) ** (1 / 3)


class TrueSize(PluginTest):
    def test_one_particle_covers_the_area_of_its_block(self):
        simple.Show(
            simple.MPMSimulation(ParticleCount=1, BlockSize=[0.2, 0.3, 1], GridResolution=16)
        )
        view = simple.Render()
        simple.ResetCamera(view)
        view.CameraParallelProjection, view.CameraParallelScale = True, 0.5
        pictures.take(view, self.scratch / "one.png")
        pixels = pictures.read(self.scratch / "one.png")
        covered = pictures.wrong_pixels(pixels, pixels[:1, :1]) / np.prod(pixels.shape[:2])
        self.assertAlmostEqual(covered / 0.06, 1, delta=0.03)
        self.warnings.clear()

    def test_the_size_follows_the_cells_until_the_user_chooses_one(self):
        solver = solve(simple.MPMBody(Input=cube()), CellSize=0.2)
        shown = simple.Show(solver)
        self.assertAlmostEqual(radius_drawn(shown), ball_of(0.1**3))
        solver.CellSize = 0.4
        self.assertAlmostEqual(radius_drawn(shown), ball_of(0.2**3))
        shown.GaussianRadius, solver.CellSize = 0.01, 0.2
        self.assertEqual(radius_drawn(shown), 0.01)

    def test_a_cut_of_the_particles_is_drawn_like_them_and_glyphs_are_not(self):
        solver = solve(simple.MPMBody(Input=cube()), CellSize=0.2)
        solver.UpdatePipeline(0)
        cut = simple.Show(simple.Clip(Input=solver))
        glyphs = simple.Show(simple.Glyph(Input=solver))
        again = simple.Show(solve(simple.MPMBody(Input=simple.ForceTime(solver)), CellSize=0.4))
        self.assertAlmostEqual(radius_drawn(cut), ball_of(0.1**3))
        self.assertIsNone(radius_drawn(glyphs))
        solver.CellSize = 0.1
        self.assertAlmostEqual(radius_drawn(cut), ball_of(0.05**3))
        self.assertEqual(radius_drawn(again), again.Input.ParticleRadius)

    def test_a_state_file_keeps_its_own_style_and_its_particles_still_follow(self):
        solver = solve(simple.MPMBody(Input=cube()), CellSize=0.2)
        simple.Show(solver)
        old = simple.Show(simple.Clip(Input=solver), Representation="Surface")
        old.SMProxy.RemoveAllAnnotations()
        simple.SaveState(str(self.scratch / "state.pvsm"))
        self.clear_pipeline()
        simple.LoadState(str(self.scratch / "state.pvsm"))
        simple.SetActiveView(simple.GetRenderViews()[0])
        self.assertIsNone(radius_drawn(simple.GetRepresentation(simple.FindSource("Clip1"))))
        solver = simple.FindSource("MPMSolver1")
        solver.CellSize = 0.4
        self.assertAlmostEqual(radius_drawn(simple.GetRepresentation(solver)), ball_of(0.2**3))
