"""What users copy from the examples: the check for a failure, and the smooth surface."""

import runpy

import numpy as np
from paraview import simple
from scenes import lattice, mesh

from support import ROOT, PluginTest, particles

EXAMPLES = ROOT / "data" / "examples"
DRAWING = "view = simple.GetActiveViewOrCreate"


class Recipes(PluginTest):
    def run_without_drawing(self, name, *changes):
        script = (EXAMPLES / name).read_text().partition(DRAWING)[0]
        for old, new in changes:
            self.assertIn(old, script)
            script = script.replace(old, new)
        (self.scratch / name).write_text(script)
        return runpy.run_path(str(self.scratch / name))

    def test_each_example_raises_if_its_scene_is_refused(self):
        for path in sorted(EXAMPLES.glob("*.py")):
            call = "MPMSimulation(" if path.stem == "falling_block" else "MPMSolver("
            with self.subTest(path.name), self.assertRaisesRegex(RuntimeError, "^Error: .*MemoryL"):
                self.run_without_drawing(path.name, (call, f"{call}MemoryLimit=-1, "))
            self.errors.clear()
            self.clear_pipeline()

    def test_the_smooth_surface_has_the_values_of_the_material(self):
        for cell_size in (0.025, 0.04):
            example = self.run_without_drawing(
                "smooth_surface.py", ("cell_size = 0.0125", f"cell_size = {cell_size}")
            )
            # Pure shear, so that all of it flows at the yield stress.
            places = lattice(8, cell_size / 2)
            points = mesh(
                places + np.array([0.203, 0.121, 0.197]), Velocity=places * [200, -200, 0]
            )
            metal = simple.MPMBody(Input=points, Material="Metal")
            metal.Material.YieldStress, metal.Material.HardeningModulus = 9.6e7, 0
            solver = example["solver"]
            solver.Input = [metal]
            solver.Duration = solver.FrameInterval = 4e-6
            solver.OutputArrays = solver.OutputArrays.Available

            surface, material = particles(example["surface"], 4e-6), particles(solver, 4e-6)
            self.assertGreater(len(surface["Position"]), 100)
            # The yield stress bounds Kirchhoff's stress.
            kirchhoff = surface["VonMises"] * surface["VolumeRatio"]
            self.assertAlmostEqual(np.median(kirchhoff) / 9.6e7, 1, delta=1e-4)
            self.assertAlmostEqual(kirchhoff.max() / 9.6e7, 1, delta=1e-4)
            gaps = np.linalg.norm(surface["Position"][:, None] - material["Position"], axis=2)
            nearest = gaps.argmin(axis=1)
            self.assertLess(gaps.min(axis=1).max(), cell_size / 2)
            del material["Position"], material["Id"]
            for name, values in material.items():
                np.testing.assert_array_equal(surface[name], values[nearest], name)
            self.clear_pipeline()
