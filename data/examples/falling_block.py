"""A block of fluid falls and splashes. Open it with tools/run, and press Play."""

from paraview import simple

simulation = simple.MPMSimulation()
simulation.UpdatePipeline(0)
if simulation.Status.startswith("Error"):  # ParaView raises no exception.
    raise RuntimeError(simulation.Status)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()

view = simple.GetActiveViewOrCreate("RenderView")
view.InteractionMode = "2D"
particles = simple.Show(simulation, view)
particles.SetScalarBarVisibility(view, True)
simple.Show(simple.OutputPort(simulation, 1), view)
simple.ResetCamera(view)
simple.Render(view)

# What tools/run draws where there is no display.
picture_times = [0.15, 0.33, 0.42, 0.7]
