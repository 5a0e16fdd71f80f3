"""Meshes as people have them: polygons with holes, uneven blocks, ghosts, and arrays to carry."""

import itertools
import math

import numpy as np
from paraview import simple
from scenes import (
    CORNERS,
    DENSITY,
    FACES,
    add_arrays,
    collider_corners,
    cube,
    group,
    lattice,
    masses,
    mesh,
    points_at,
    solve,
    source_of,
)
from test_bad_input import spare_address_space
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON, vtkImageData, vtkUnstructuredGrid

from support import PluginTest, history, output, particles

X, Y, Z = np.eye(3)
FLAT = {"Dimension": 2, "CellSize": 0.05}
DUPLICATE, HIDDEN_POINT, HIDDEN_CELL = 1, 2, 32


def circle(radius, sides, center=0):
    """It ends where it began, to within rounding."""
    angles = np.linspace(0, 2 * math.pi, sides + 1)
    return center + radius * (np.outer(np.cos(angles), X) + np.outer(np.sin(angles), Y))


def area_of(outline):
    return np.linalg.norm(np.cross(outline, np.roll(outline, -1, axis=0)).sum(axis=0)) / 2


RING = np.concatenate([circle(0.7, 16), circle(0.3, 16)[::-1]])
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0], [-1, -1, 0]])
FRAME = np.concatenate([0.6 * SQUARE, 0.2 * SQUARE[::-1]])
# The second slit leads on from the first hole.
TWO_HOLES = np.concatenate(
    [
        circle(0.8, 8),
        circle(0.2, 4, 0.4 * X)[:1:-1],
        circle(0.2, 4, -0.4 * X)[::-1],
        circle(0.2, 4, 0.4 * X)[2::-1],
    ]
)


def every_way(outline):
    for winding, start in itertools.product((1, -1), range(len(outline))):
        yield np.roll(outline[::winding], start, axis=0)


def polygon(outline):
    return mesh(outline, [range(len(outline))])


class Keyholes(PluginTest):
    def test_the_triangles_cover_the_polygon_from_any_start_either_way_in_any_plane(self):
        tilt = np.linalg.qr(np.sin(np.arange(9.0) ** 2).reshape(3, 3))[0]
        body = simple.MPMBody(Input=cube(0.2, (0, 0, 0.9)))
        for outline in (RING, FRAME, TWO_HOLES):
            for corners in (outline, (outline @ tilt).astype(np.float32)):
                # Side by side, so that one collider holds them all.
                ways = [way + 2 * n * X for n, way in enumerate(every_way(corners))]
                faces = np.arange(len(ways) * len(outline)).reshape(len(ways), -1)
                plates = simple.MPMCollider(Input=mesh(np.concatenate(ways), faces))
                solver = solve(body, plates, Bounds=[-0.2, 0.2, -0.2, 0.2, 0.7, 1.1])
                solver.UpdatePipeline(0)
                triangles = collider_corners(solver).reshape(-1, 3, 3)
                which = np.round(triangles[:, 0, 0] / 2).astype(int)
                areas = np.bincount(which, [area_of(each - each[0]) for each in triangles])
                self.assert_close(areas, np.full(len(ways), area_of(outline)), 1e-5)

    def test_a_ring_has_its_mass_in_2d(self):
        for outline in list(every_way(RING))[::9]:
            start = particles(solve(simple.MPMBody(Input=polygon(outline)), **FLAT), 0)
            self.assertAlmostEqual(start["Mass"].sum() / DENSITY / area_of(RING), 1, delta=0.01)
            self.assertGreater(np.linalg.norm(start["Position"], axis=1).min(), 0.29)

    def test_a_hole_that_runs_the_same_way_as_the_rim_is_refused(self):
        ring = polygon(np.concatenate([circle(0.7, 16), circle(0.3, 16)]))
        solver = solve(simple.MPMBody(Input=ring), **FLAT)
        solver.UpdatePipeline(0)
        self.assertIn("a hole running the other way", self.take_failure(solver))

    def test_a_ring_emits_by_its_area(self):
        tap = simple.MPMEmitter(Input=polygon(RING), Velocity=[0, 0, 2])
        solver = solve(tap, Gravity=[0, 0, 0])
        solver.UpdatePipeline(0.1)
        self.assertAlmostEqual(history(solver)["Mass"][-1] / area_of(RING), 200, delta=2)

    def test_a_tube_has_its_mass_as_a_surface_and_as_a_polyhedron(self):
        count = len(RING)
        points = np.concatenate([RING - 0.2 * Z, RING + 0.2 * Z])
        walls = [[n, n + 1, count + n + 1, count + n] for n in range(count - 1) if n != 16]
        faces = [list(range(count))[::-1], list(range(count, 2 * count)), *walls]
        stream = vtkIdList()
        for number in [len(faces), *itertools.chain(*([len(face), *face] for face in faces))]:
            stream.InsertNextId(number)
        grid = vtkUnstructuredGrid()
        grid.SetPoints(points_at(points))
        grid.InsertNextCell(VTK_POLYHEDRON, stream)
        for tube in (mesh(points, faces), source_of(grid)):
            start = start_of(with_spin(tube))
            self.assert_close(start["Velocity"], np.cross(3 * Z, start["Position"]), 1e-6)
            mass = start["Mass"].sum()
            self.assertAlmostEqual(mass / (DENSITY * 0.4 * area_of(RING)), 1, delta=0.02)


def voxels(corner, of_cells=None, **arrays):
    """Two by two by two, each 0.2 across."""
    image = vtkImageData()
    image.SetDimensions(3, 3, 3)
    image.SetSpacing(0.2, 0.2, 0.2)
    image.SetOrigin(*corner)
    add_arrays(image.GetPointData(), arrays)
    add_arrays(image.GetCellData(), of_cells or {})
    return source_of(image)


def flagged(count, flag, *indices):
    return {"vtkGhostType": (flag * np.isin(np.arange(count), indices)).astype(np.uint8)}


def start_of(shape, fill="Auto", **properties):
    return particles(solve(simple.MPMBody(Input=shape, Fill=fill), **properties), 0)


class Blocks(PluginTest):
    def test_each_keeps_the_velocity_and_the_volume_that_it_has(self):
        points, each = lattice(4), np.ones(64)
        blocks = [
            mesh(points - 0.5 * X),
            mesh(points, Velocity=np.outer(each, [1, 2]).astype(np.int32), Volume=1e-4 * each),
            mesh(points + 0.5 * X, Velocity=np.outer(each, Z), Volume=np.float32(2e-4 * each)),
            mesh(lattice(4) + 0.5 * Y, Tag=np.full(64, 7)),
        ]
        start = start_of(group(*blocks))
        self.assert_close(start["Velocity"], np.repeat([0 * X, X + 2 * Y, Z, 0 * X], 64, 0), 0)
        self.assert_close(start["Mass"], np.repeat([0.125, 0.1, 0.2, 0.125], 64), 1e-6)
        self.assert_close(start["Tag"], np.repeat([0, 0, 0, 7], 64), 0)

    def test_hidden_and_ghost_cells_are_not_filled(self):
        cases = {
            "hidden": flagged(8, HIDDEN_CELL, 0, 5),
            "ghosts": flagged(8, DUPLICATE, 0, 5),
        }
        shapes = {name: voxels([0, 0, 0], flags) for name, flags in cases.items()}
        shapes["with hidden points"] = voxels([0, 0, 0], **flagged(27, HIDDEN_POINT, 0, 20))
        for name, shape in shapes.items():
            with self.subTest(name):
                self.assert_close(masses(simple.MPMBody(Input=shape)), [48], 1e-3)
                both = group(voxels([-0.8, 0, 0]), shape)
                self.assert_close(masses(simple.MPMBody(Input=both)), [64 + 48], 1e-3)

    def test_hidden_and_ghost_points_are_not_particles(self):
        points = lattice(4)
        for flag in (DUPLICATE, HIDDEN_POINT):
            cloud = mesh(points, Tag=range(64), **flagged(64, flag, *range(16)))
            start = start_of(group(cloud, mesh(points + 0.5 * X)))
            self.assert_close(start["Position"], [*points[16:], *points + 0.5 * X], 1e-6)
            self.assert_close(start["Tag"][:48], range(16, 64), 0)
            self.assertNotIn("vtkGhostType", start)


def with_spin(source):
    spun = simple.Calculator(source, ResultArrayName="Velocity", Function="cross(3*kHat, coords)")
    return simple.Calculator(spun, ResultArrayName="Height", Function="coordsY + coordsX / 2")


class Arrays(PluginTest):
    def test_a_linear_field_is_exact_inside_any_mesh(self):
        block = voxels([-0.13, -0.21, -0.17])
        shapes = {
            "unwelded faces": (cube(0.5, (0.11, 0.03, 0)), {}),
            "a sphere": (simple.Sphere(), {"RandomSeed": 1}),
            "voxels": (block, {}),
            "tetrahedra": (simple.Tetrahedralize(Input=block), {"CellSize": 0.07}),
            "a region": (polygon(RING + 3 * Z), FLAT),
            "an outline": (simple.FeatureEdges(Input=simple.Plane()), FLAT),
        }
        for name, (shape, properties) in shapes.items():
            with self.subTest(name):
                start = start_of(with_spin(shape), **properties)
                self.assert_close(start["Velocity"], np.cross(3 * Z, start["Position"]), 1e-6)
                self.assert_close(start["Height"], start["Position"] @ [0.5, 1, 0], 1e-6)

    def test_a_volume_mesh_is_interpolated_in_the_cell_and_its_labels_are_not(self):
        peak = 1.0 * (np.arange(27) == 13)
        cells = {"Zone": np.arange(8.0), "Velocity": np.outer(np.arange(8), X)}
        start = start_of(voxels([0, 0, 0], cells, Peak=peak, Node=np.arange(27)))
        at = start["Position"] / 0.2
        self.assert_close(start["Peak"], np.prod(1 - abs(at - 1), axis=1), 1e-5)
        self.assert_close(start["Node"], np.round(at) @ [1, 3, 9], 0)
        self.assert_close(start["Zone"], np.floor(at) @ [1, 2, 4], 0)
        self.assert_close(start["Velocity"], np.outer(start["Zone"], X), 0)

    def test_solids_that_touch_keep_their_own_values(self):
        def half(side, **arrays):
            return mesh(CORNERS + 0.4 * side * X, FACES, **arrays)

        left = half(-1, Velocity=np.tile(X, (8, 1)), of_cells={"Zone": np.full(6, 1)})
        right = half(1, of_cells={"Zone": np.full(6, 2), "Velocity": np.tile(Y, (6, 1))})
        start = start_of(group(left, right))
        is_right = start["Position"][:, 0] > 0
        self.assert_close(start["Zone"], 1 + is_right, 0)
        self.assert_close(start["Velocity"], np.where(is_right[:, None], Y, X), 0)

    def test_values_stay_with_their_particles_whether_played_or_jumped_to(self):
        def falling():
            body = simple.MPMBody(Input=with_spin(cube(0.4, (0.03, -0.7, 0))))
            return solve(simple.MPMBody(Input=cube(0.2, (0, 0.8, 0))), body, WallYMin="Open")

        played = falling()
        counts = [len(particles(played, 0.02 * frame)["Id"]) for frame in range(12)]
        now = particles(falling(), 0.22)
        self.assertLess(counts[-1], counts[0])
        self.assert_same_bits(particles(played), now)
        heights = (now["Position"] - now["Displacement"]) @ [0.5, 1, 0]
        self.assert_close(now["Height"], np.where(now["Body"] == 1, heights, np.nan), 1e-6)
        self.assertEqual(len(particles(played, 0)["Height"]), counts[0])

    def test_another_velocity_on_the_same_mesh_is_another_run(self):
        shape = simple.Calculator(cube(0.4), ResultArrayName="Velocity", Function="iHat")
        solver = solve(simple.MPMBody(Input=shape, Velocity=[1, 0, 0]), Gravity=[0, 0, 0])
        for function, speed in (("iHat", 2), ("2 * iHat", 3)):
            shape.Function = function
            self.assert_close(particles(solver, 0.1)["Displacement"][:, 0], 0.1 * speed, 1e-5)

    def test_what_serves_only_to_draw_a_shape_is_not_carried(self):
        plain = set(start_of(mesh(CORNERS, FACES)))
        for shape in (cube(), simple.Sphere(), simple.Cylinder(), simple.Superquadric()):
            self.assertEqual(set(start_of(shape)), plain)


class Large(PluginTest):
    def ball_and_solver(self, across):
        ball = simple.Sphere(ThetaResolution=across, PhiResolution=across)
        body = simple.MPMBody(Input=simple.Elevation(Input=ball))
        body.UpdatePipeline()
        return ball, solve(body, Backend="Serial")

    def test_a_lack_of_memory_at_any_step_is_an_error(self):
        ball, solver = self.ball_and_solver(500)
        for seed, mebibytes in enumerate([2, 8, 16, 24, 32, 48, 64]):
            solver.RandomSeed = seed
            with spare_address_space(mebibytes):
                solver.UpdatePipeline(0)
            if seed == 0 or self.errors:
                self.assertIn("memory", self.take_failure(solver))
        ball.ThetaResolution = ball.PhiResolution = 50
        self.assertAlmostEqual(particles(solver, 0)["Mass"].sum(), DENSITY * math.pi / 6, delta=5)

    def test_an_import_is_stopped_before_it_reaches_a_later_input(self):
        _, solver = self.ball_and_solver(20)
        solver.Input.append(simple.MPMBody(Input=mesh([])))
        algorithm = solver.GetClientSideObject()
        stop = algorithm.AddObserver("ProgressEvent", lambda *_: algorithm.SetAbortExecute(1))
        solver.UpdatePipeline(0)
        algorithm.RemoveObserver(stop)
        self.assertIn("Aborted", solver.Status)
        self.assertEqual(output(solver).GetNumberOfPoints(), 0)
        solver.UpdatePipeline(0)
        self.assertIn("is empty", self.take_failure(solver))
