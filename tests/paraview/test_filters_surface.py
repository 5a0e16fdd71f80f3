"""MPM Surface."""

import numpy as np
from filtered import (
    OFF_THE_NODES,
    box,
    cloud,
    enclosed,
    integral,
    is_closed,
    points_of,
    result,
    splash,
    triangles_of,
    values_of,
)
from paraview import simple
from scenes import DENSITY, lattice, mesh, solve

from support import PluginTest, particles


class Surface(PluginTest):
    def check_closed(self, surface, volume):
        self.assertTrue(is_closed(triangles_of(surface)))
        self.assertAlmostEqual(enclosed(surface) / volume, 1, delta=0.003)

    def test_a_block_a_ball_and_a_thin_sheet_have_their_volumes_and_shapes(self):
        for cell_size in (0.1, 0.06):
            half = np.array([0.4, 0.3, 0.35])
            thin = np.array([0.4, cell_size / 4, 0.35])
            ball = simple.Sphere(Center=list(OFF_THE_NODES), ThetaResolution=90, PhiResolution=90)
            shapes = [
                (box(OFF_THE_NODES - h, OFF_THE_NODES + h), 8 * h.prod(), h) for h in (half, thin)
            ]
            for shape, volume, reach in [*shapes, (ball, np.pi / 6, 0.5)]:
                with self.subTest(cell_size=cell_size, volume=volume):
                    solver = solve(simple.MPMBody(Input=shape), CellSize=cell_size)
                    surface = result(simple.MPMSurface(Input=solver))
                    self.check_closed(surface, volume)
                    offsets = points_of(surface) - OFF_THE_NODES
                    self.assert_close(abs(offsets).max(axis=0), reach, 0.2 * cell_size)
                    # One piece with no hole, by Euler's formula.
                    self.assertEqual(
                        surface.GetNumberOfPoints() - surface.GetNumberOfCells() / 2, 2
                    )
            radial = offsets / np.linalg.norm(offsets, axis=1)[:, None]
            self.assertGreater((values_of(surface)["Normals"] * radial).sum(axis=1).min(), 0.97)

    def test_a_splash_keeps_the_volume_of_its_water(self):
        for cell_size in (0.07, 0.045):
            solver = splash(cell_size, speed=8)
            surface = simple.MPMSurface(Input=solver)
            for time in (0.1, 0.4):
                water = particles(solver, time)
                with self.subTest(cell_size=cell_size, time=time):
                    self.check_closed(result(surface, time), water["Mass"].sum() / DENSITY)
            self.assertGreater(water["VolumeRatio"].mean(), 1.1)  # It has parted into spray.

    def test_scattered_sand_does_not_swell_by_its_gaps(self):
        grains = mesh(lattice(), Velocity=5 * lattice())
        solver = solve(simple.MPMBody(Input=grains, Material="Sand"))
        start, sand = (particles(solver, time) for time in (0, 0.1))
        self.assertGreater(sand["VolumeRatio"].mean(), 2)
        swelling = sand["ParticleVolume"] / start["ParticleVolume"]
        self.assertTrue(0.95 < swelling.min() < swelling.max() < 1.3, swelling)
        self.check_closed(
            result(simple.MPMSurface(Input=solver), 0.1), sand["ParticleVolume"].sum()
        )

    def test_in_2d_it_is_the_region(self):
        for cell_size in (0.05, 0.03):
            solver = splash(cell_size, Dimension=2)
            surface = simple.MPMSurface(Input=solver)
            for time in (0, 0.3):
                area = particles(solver, time)["Mass"].sum() / DENSITY
                self.assertAlmostEqual(integral(surface, time)["Area"] / area, 1, delta=0.003)
                self.assertFalse(points_of(result(surface, time))[:, 2].any())

    def test_in_2d_every_polygon_faces_the_viewer(self):
        layer = lattice()[lattice()[:, 2] > 0.15] * [1, 1, 0]
        surface = simple.MPMSurface(Input=cloud(np.vstack([layer, [[3, 3, 0]]]), 0.05**2))
        flat = result(simple.Triangulate(Input=surface))
        corners = points_of(flat)[triangles_of(flat)]
        sides = corners[:, 1:, :2] - corners[:, :1, :2]
        self.assertGreaterEqual(np.linalg.det(sides).min(), 0)
        self.assertAlmostEqual(np.linalg.det(sides).sum() / 2, 65 * 0.05**2, 3)

    def test_it_has_the_arrays_of_the_particles_near_it(self):
        places = lattice(12) + OFF_THE_NODES
        source = cloud(
            places,
            0.05**3,
            Velocity=places,
            Level=np.full(len(places), 7, np.float32),
            Body=3 * (places[:, 0] > OFF_THE_NODES[0]).astype(np.int32),
        )
        found = values_of(result(simple.MPMSurface(Input=source)))
        self.assert_close(found["Velocity"], found["Position"], 0.05)
        self.assertEqual(set(found["Level"]), {7})
        clear = abs(found["Position"][:, 0] - OFF_THE_NODES[0]) > 1e-6
        expected = 3 * (found["Position"][:, 0] > OFF_THE_NODES[0])
        np.testing.assert_array_equal(found["Body"][clear], expected[clear])

    def test_spray_in_a_huge_space_is_drops_of_their_own_volume(self):
        spray = np.random.default_rng(1).uniform(100, 20000, (2000, 3))
        surface = result(simple.MPMSurface(Input=cloud(np.vstack([lattice(), spray]), 0.05**3)))
        corners = points_of(surface)[triangles_of(surface)]
        far = corners[corners[:, 0, 0] > 1].reshape(2000, -1, 3, 3)
        volumes = np.linalg.det(far - far[:, :1, :1]).sum(axis=1) / 6
        self.assert_close(volumes / 0.05**3, 1, 1e-4)
        self.assertAlmostEqual(np.linalg.det(corners[corners[:, 0, 0] < 1]).sum() / 6, 0.064, 3)

    def test_smoothing_gives_fewer_triangles_and_the_same_volume(self):
        surface = simple.MPMSurface(Input=cloud(lattice(16), 0.05**3))
        fine = result(surface).GetNumberOfCells()
        surface.Smoothing = 2
        self.assertLess(result(surface).GetNumberOfCells(), fine / 3)
        self.check_closed(result(surface), 0.8**3)
        surface.Smoothing = float("nan")
        self.assertEqual(result(surface).GetNumberOfPoints(), 0)
        self.assertIn("Smoothing must be", self.take_one(self.errors))

    def test_it_warns_of_a_volume_that_cannot_be_enclosed(self):
        result(simple.MPMSurface(Input=cloud(lattice(), 0.2**3)))
        self.assertIn("% of the particles' volume", self.take_one(self.warnings))
