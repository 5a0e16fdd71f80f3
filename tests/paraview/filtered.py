"""What the tests of the four filters share."""

import numpy as np
from paraview import simple
from scenes import mesh, solve
from vtkmodules.util.numpy_support import vtk_to_numpy

from support import arrays_of, output

OFF_THE_NODES = np.array([0.013, 0.027, -0.031])


def result(source, time=0):
    source.UpdatePipeline(time)
    return output(source)


def points_of(data):
    return vtk_to_numpy(data.GetPoints().GetData())


def values_of(data):
    return {"Position": points_of(data).copy(), **arrays_of(data.GetPointData())}


def box(lower, upper):
    lower, upper = np.array(lower, float), np.array(upper, float)
    sides = dict(zip(("XLength", "YLength", "ZLength"), upper - lower, strict=True))
    return simple.Box(Center=list((lower + upper) / 2), **sides)


def splash(cell_size, speed=6, **properties):
    """A ball that is thrown at the floor."""
    ball = simple.Sphere(Radius=0.2, Center=list(OFF_THE_NODES - [0, 0.7, 0]))
    body = simple.MPMBody(Input=ball, Velocity=[1, -speed, 0.5])
    return solve(body, CellSize=cell_size, **properties)


def cloud(positions, volume, **arrays):
    """Particles with no field data, as from a table."""
    return mesh(positions, ParticleVolume=np.full(len(positions), volume), **arrays)


def triangles_of(surface):
    return vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)


def enclosed(surface):
    """It is negative if the triangles face inward."""
    points = points_of(surface)
    return np.linalg.det((points - points.mean(axis=0))[triangles_of(surface)]).sum() / 6


def is_closed(triangles):
    """Whether each edge is run along as often one way as the other."""
    ends = np.roll(triangles, 1, axis=1)
    count = triangles.max() + 1
    forward, back = ((a * count + b).ravel() for a, b in ((triangles, ends), (ends, triangles)))
    return np.array_equal(np.sort(forward), np.sort(back))


def integral(source, time=0):
    """Of each point array, with the Length, Area or Volume."""
    total = result(simple.IntegrateVariables(Input=source), time)
    arrays = {**arrays_of(total.GetPointData()), **arrays_of(total.GetCellData())}
    return {name: values[0] for name, values in arrays.items()}
