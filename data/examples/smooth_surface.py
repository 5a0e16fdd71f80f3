"""Two columns of water collapse and meet. ParaView's own filters give them a smooth surface."""

from paraview import simple

cell_size = 0.0125  # Lower it to refine.

columns = [
    simple.MPMBody(Input=simple.Box(Center=[x, 0.1, z], XLength=0.15, YLength=0.2, ZLength=0.15))
    for x, z in ((0.075, 0.325), (0.325, 0.075))
]
solver = simple.MPMSolver(Input=columns, Bounds=[0, 0.4, 0, 0.25, 0, 0.4], CellSize=cell_size)
solver.Duration = 1.5
solver.FrameInterval = 0.01
solver.UpdatePipeline(0)
if solver.Status.startswith("Error"):  # ParaView raises no exception.
    raise RuntimeError(solver.Status)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()

# Each particle is blurred onto a grid that reaches past the walls. The sum is the same all through
# the water and 0 outside it, so the surface is where it is half that.
masses = simple.PassArrays(Input=solver, PointDataArrays=["Mass"])
masses.UpdatePipeline(0)  # The next filter begins from its bounds.
field = simple.SPHVolumeInterpolator(Input=masses, Kernel="SPHCubicKernel", Source="Bounded Volume")
field.MassArray = field.DensityArray = "Mass"  # So that all count alike.
field.ExcludedArrays = ["Mass"]  # This filter gives sums, which are not the arrays' values.
field.Kernel.SpatialStep = 0.8 * cell_size
field.Source.Origin, field.Source.Scale = [-0.02] * 3, [0.44, 0.29, 0.44]
field.Source.CellSize, field.Source.RefinementMode = cell_size / 2, "Use cell-size"
field.UpdatePipeline(0)
within = field.PointData["Shepard Summation"].GetRange()[1]
shape = simple.Contour(field, ContourBy="Shepard Summation", Isosurfaces=[within / 2])
# Each point takes the arrays of the nearest particle, and keeps its normal.
surface = simple.PointDatasetInterpolator(Input=solver, Source=shape, Kernel="VoronoiKernel")
surface.PassPointArrays = True

view = simple.GetActiveViewOrCreate("RenderView")
shown = simple.Show(surface, view, DiffuseColor=[0.35, 0.65, 0.95], Specular=0.8, SpecularPower=60)
shown.ColorArrayName, shown.SelectNormalArray = ["POINTS", ""], "Normals"
simple.Show(simple.OutputPort(solver, 1), view)
simple.Render(view)  # The first would move the camera.
view.CameraFocalPoint = [0.2, 0.08, 0.2]
view.CameraPosition = [0.75, 0.7, 1.3]
simple.SetActiveSource(solver)
simple.Render(view)

# What tools/run draws where there is no display.
picture_times = [0.08, 0.2, 0.3, 0.4]
