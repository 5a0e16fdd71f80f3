"""The properties reach the physics: the source follows the oracle from its own frame 0."""

import functools

import numpy as np
from fluid_oracle import Fluid
from paraview import simple

from support import PluginTest, history, particles

STEP = 2.5e-4
STEPS = 400
TOLERANCE = {"Single": 1e-4, "Double": 1e-9}

# None is a default. The block lands after about 200 steps, and meets the right wall too.
SCENE = {
    "Stiffness": 250,
    "ParticleCount": 700,
    "GridResolution": 40,
    "BlockOrigin": [0.62, 0.17, 0.4],
    "BlockSize": [0.22, 0.16, 0.12],
    "Velocity": [1.5, -1.25, 0.5],
    "Gravity": [0, -12, 0],
    "RandomSeed": 5,
    "TimeStep": STEP,
    "TimeStepping": "Fixed",
    "Duration": 0.2,
    "FrameInterval": 0.025,
}


def oracle(start, stiffness=SCENE["Stiffness"]):
    return run_oracle(tuple(map(tuple, start)), stiffness)


@functools.cache
def run_oracle(start, stiffness):
    fluid = Fluid(start, SCENE["GridResolution"], STEP, stiffness, -SCENE["Gravity"][1])
    fluid.velocity[:] = SCENE["Velocity"][: len(start[0])]
    for _ in range(STEPS):
        fluid.step()
    return fluid


class Oracle(PluginTest):
    def follow(self, dimension, backend, precision):
        source = simple.MPMSimulation(
            Dimension=dimension, Backend=backend, Precision=precision, **SCENE
        )
        start = particles(source, 0)["Position"][:, :dimension]
        end = particles(source, STEPS * STEP)
        expected = oracle(start)

        self.assertIn(backend, source.Status)
        self.assertEqual(history(source)["Steps"][-1], STEPS)
        self.assert_close(end["Position"][:, :dimension], expected.position, TOLERANCE[precision])
        if precision == "Double":
            self.assert_close(end["Velocity"][:, :dimension], expected.velocity, 1e-7)
            self.assert_close(end["VolumeRatio"], expected.volume_ratio, 1e-8)

    def test_every_backend_and_precision_follows_it_past_contact(self):
        for dimension in (2, 3):
            for backend in ("Serial", "OpenMP"):
                for precision in TOLERANCE:
                    with self.subTest(dimension=dimension, backend=backend, precision=precision):
                        self.follow(dimension, backend, precision)

    def test_the_scene_tells_one_stiffness_from_another(self):
        start = particles(simple.MPMSimulation(**SCENE), 0)["Position"][:, :2]
        gap = oracle(start).position - oracle(start, stiffness=260).position
        self.assertGreater(np.abs(gap).max(), 5 * TOLERANCE["Single"])

    def test_frame_0_fills_the_block_and_depends_on_the_seed(self):
        source = simple.MPMSimulation(Dimension=3, **SCENE)
        start = particles(source, 0)["Position"]
        within = (start - SCENE["BlockOrigin"]) / SCENE["BlockSize"]
        self.assertEqual(len(start), SCENE["ParticleCount"])
        self.assertTrue(((within >= 0) & (within <= 1)).all())
        self.assert_close([within.min(axis=0), within.max(axis=0)], [[0] * 3, [1] * 3], 0.02)
        source.RandomSeed = 6
        self.assertFalse(np.array_equal(particles(source, 0)["Position"], start))
