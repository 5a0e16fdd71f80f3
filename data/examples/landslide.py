"""10,000 m³ of soil slides down a winding valley and spreads on the plain. Units are SI."""

from paraview import simple

cell_size = 2  # Lower it to refine.

# The height of the land: a slope that flattens, the valley's sides, and a knoll on the plain.
HEIGHT = """
    3 + 20 * ln(1 + exp((90 - coordsX) / 25))
    + 22 * (1 - exp(-((coordsY - 8 * sin(coordsX / 22)) / 40)^2)) / (1 + exp((coordsX - 110) / 18))
    + 9 * exp(-((coordsX - 135)^2 + (coordsY - 10)^2) / 120)
""".replace("\n", "")

plan = simple.Plane(Origin=[0, -54, 0], Point1=[198, -54, 0], Point2=[0, 54, 0])
plan.XResolution, plan.YResolution = 99, 54
land = simple.Calculator(plan, CoordinateResults=True, Function=f"coords + kHat * ({HEIGHT})")
terrain = simple.MPMCollider(Input=land, registrationName="Terrain", Friction=0.45)

dome = simple.Transform(Input=simple.Sphere(Radius=1, ThetaResolution=48, PhiResolution=49))
dome.Transform.Scale = [22, 22, 10]
dome.Transform.Translate = [28, 6, 0]
heap = simple.Calculator(dome, CoordinateResults=True)
heap.Function = f"coords + kHat * ({HEIGHT} - min(coordsZ, 0))"
soil = simple.MPMBody(Input=heap, registrationName="Soil", Material="Sand")
soil.Material.Stiffness = 3e6

solver = simple.MPMSolver(Input=[soil, terrain], CellSize=cell_size, RandomSeed=1)
solver.Gravity = [0, 0, -9.8]
solver.Bounds = [0, 198, -54, 54, 0, 100]
solver.Duration = 18
solver.FrameInterval = 0.2
solver.UpdatePipeline(0)
if solver.Status.startswith("Error"):  # ParaView raises no exception.
    raise RuntimeError(solver.Status)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()

view = simple.GetActiveViewOrCreate("RenderView")
shown = simple.Show(solver, view)
shown.LookupTable.RescaleTransferFunction(0, 20)
shown.SetScalarBarVisibility(view, True)
simple.Show(land, view, DiffuseColor=[0.7, 0.78, 0.55])
contours = simple.Contour(simple.Calculator(land, Function="coordsZ"), ContourBy="Result")
contours.Isosurfaces = list(range(5, 100, 5))
lifted = simple.Transform(Input=contours)
lifted.Transform.Translate = [0, 0, 0.3]
simple.ColorBy(simple.Show(lifted, view, DiffuseColor=[0.3, 0.33, 0.2]), None)
simple.Render(view)  # The first would move the camera.
view.CameraViewUp = [0, 0, 1]
view.CameraFocalPoint = [90, 0, 12]
view.CameraPosition = [420, -265, 270]
simple.SetActiveSource(solver)
simple.Render(view)

# What tools/run draws where there is no display.
picture_times = [0, 5, 9, 18]
