"""Draw four moments of the falling block side by side, with plain VTK and no ParaView.

Usage: python draw_splash.py PICTURE.png
"""

import sys

import vtkmodules.vtkRenderingFreeType
import vtkmodules.vtkRenderingOpenGL2  # noqa: F401
from parampm import vtkMPMSimulation
from vtkmodules import vtkRenderingCore as rendering
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOImage import vtkPNGWriter

TIMES = [0.15, 0.33, 0.42, 0.7]
PANEL_PIXELS = 420
TOP_SPEED = 4


def mapper_of(data: vtkPolyData) -> rendering.vtkPolyDataMapper:
    """It keeps a copy, since the simulation's next frame replaces this one."""
    frame = vtkPolyData()
    frame.DeepCopy(data)
    mapper = rendering.vtkPolyDataMapper()
    mapper.SetInputData(frame)
    return mapper


def colour_by_speed(mapper: rendering.vtkPolyDataMapper) -> None:
    colours = rendering.vtkColorTransferFunction()
    colours.SetColorSpaceToDiverging()
    colours.AddRGBPoint(0, 0.23, 0.3, 0.75)
    colours.AddRGBPoint(TOP_SPEED, 0.71, 0.02, 0.15)
    colours.SetVectorModeToMagnitude()
    mapper.SetLookupTable(colours)
    mapper.UseLookupTableScalarRangeOn()
    mapper.SetScalarModeToUsePointFieldData()
    mapper.SelectColorArray("Velocity")


def panel(simulation: vtkMPMSimulation, time: float) -> rendering.vtkRenderer:
    simulation.UpdateTimeStep(time)
    if simulation.GetStatus().startswith("Error"):
        raise RuntimeError(simulation.GetStatus())

    particles = rendering.vtkActor()
    particles.SetMapper(mapper_of(simulation.GetOutput(simulation.PARTICLES_PORT)))
    colour_by_speed(particles.GetMapper())
    particles.GetProperty().SetPointSize(3)
    walls = rendering.vtkActor()
    walls.SetMapper(mapper_of(simulation.GetOutput(simulation.WALLS_PORT)))
    caption = rendering.vtkTextActor()
    caption.SetInput(f"t = {time}")
    caption.SetPosition(40, PANEL_PIXELS - 70)
    caption.GetTextProperty().SetFontSize(18)

    renderer = rendering.vtkRenderer()
    renderer.SetBackground(0.32, 0.34, 0.43)
    for shown in (particles, walls, caption):
        renderer.AddViewProp(shown)
    renderer.ResetCamera()
    renderer.GetActiveCamera().ParallelProjectionOn()
    renderer.GetActiveCamera().SetParallelScale(0.5)
    return renderer


def main(picture: str) -> None:
    simulation = vtkMPMSimulation()
    window = rendering.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetMultiSamples(0)
    window.SetSize(len(TIMES) * PANEL_PIXELS, PANEL_PIXELS)
    for n, time in enumerate(TIMES):
        renderer = panel(simulation, time)
        renderer.SetViewport(n / len(TIMES), 0, (n + 1) / len(TIMES), 1)
        window.AddRenderer(renderer)

    screenshot = rendering.vtkWindowToImageFilter()
    screenshot.SetInput(window)
    screenshot.ReadFrontBufferOff()
    writer = vtkPNGWriter()
    writer.SetInputConnection(screenshot.GetOutputPort())
    writer.SetFileName(picture)
    writer.Write()
    if writer.GetErrorCode():
        raise OSError(f"Could not write {picture}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
