"""The main job, with no LoadPlugin: a mesh of water falls and splashes. Leaves job.json."""

import json
from pathlib import Path

from paraview import simple

water = simple.MPMBody(Input=simple.Box(XLength=0.4, YLength=0.4, ZLength=0.4))
solver = simple.MPMSolver(Input=[water], Bounds=[-0.5, 0.5] * 3, CellSize=0.1)
solver.UpdatePipeline(0.4)

mapped = Path("/proc/self/maps").read_text().splitlines()
report = {
    "plugins": sorted({line[line.index("/") :] for line in mapped if line.endswith("ParaMPM.so")}),
    "particles": solver.GetDataInformation().GetNumberOfPoints(),
    "bounds": solver.GetDataInformation().GetBounds(),
}
Path("job.json").write_text(json.dumps(report))
