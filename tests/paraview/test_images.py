"""Regression images. Each is left in the test's working directory, to look at if it fails."""

import pictures
from paraview import simple

from support import WALLS, PluginTest

STEP = 2e-4
SCENE_3D = {"Dimension": 3, "GridResolution": 32, "ParticleCount": 8000, "TimeStep": 4e-4}

# Baseline: time, properties, and a small change to them that the picture must show.
PICTURES = {
    "step_0000": (0, {}, {"RandomSeed": 1}),
    "step_0300": (300 * STEP, {}, {"Gravity": [0, -8.8, 0]}),
    "step_0600": (600 * STEP, {}, {"Gravity": [0, -9.5, 0]}),
    "step_0900": (900 * STEP, {}, {"Gravity": [0, -9.7, 0]}),
    "splash_2d": (0.42, {}, {"Stiffness": 390}),
    "splash_3d": (0.42, SCENE_3D, {"Stiffness": 390}),
}


class Images(PluginTest):
    def draw(self, path, time, properties):
        # In double precision, no backend's rounding grows to a pixel by the time of the splash.
        source = simple.MPMSimulation(Precision="Double", TimeStepping="Fixed", **properties)
        view = simple.CreateRenderView()
        simple.Show(source, view)
        simple.Show(source[WALLS], view)
        simple.Render(view)
        flat = source.Dimension == 2
        view.CameraParallelProjection = flat
        view.CameraParallelScale = 0.5
        view.CameraFocalPoint = [0.5, 0.5, 0] if flat else [0.5, 0.42, 0.5]
        view.CameraPosition = [0.5, 0.5, 3] if flat else [1.6, 1.4, 3.1]
        view.ViewTime = time
        pictures.take(view, path)
        self.clear_pipeline()

    def test_each_picture_matches_its_baseline(self):
        for name, (time, properties, _) in PICTURES.items():
            with self.subTest(name):
                self.draw(f"{name}.png", time, properties)
                pictures.assert_matches(f"{name}.png", name)

    def test_each_baseline_refuses_a_slightly_wrong_scene(self):
        for name, (time, properties, change) in PICTURES.items():
            with self.subTest(name):
                self.draw(self.scratch / "wrong.png", time, {**properties, **change})
                with self.assertRaisesRegex(AssertionError, "differs from"):
                    pictures.assert_matches(self.scratch / "wrong.png", name)
