"""Tables under mpiexec. As a script, this is the job: it prints what came of each file."""

import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

from paraview import simple

if __name__ == "__main__" and len(sys.argv) > 2:
    simple.Connect("localhost", int(sys.argv[2]))

import test_motion
import test_parallel
from scenes import lattice, solve

from support import PLUGIN, PROGRAMS, WALLS, PluginTest, run_program

FILES = {
    "good.csv": "Time;X (m)\n0;0\n0,4;4\n",
    "bad.csv": "Time,X\n0,0\n0,5,4\n1,0\n",
    "points.xyz": "".join(f"{x} {y} {z}\n" for x, y, z in lattice()),
}


def job(folder):
    for reader in (simple.MPMTable, simple.CSVReader):
        solver = test_motion.push(reader(FileName=str(folder / "good.csv")))
        solver[WALLS].UpdatePipeline(0.2)
        print(f"reached {solver[WALLS].GetDataInformation().GetBounds()[1]:.4f}")
        print("status", test_motion.push(reader(FileName=str(folder / "bad.csv"))).Status)
    table = simple.MPMTable(FileName=str(folder / "points.xyz"), Columns=["x", "y", "z"])
    cloud = simple.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z")
    solver = solve(simple.MPMBody(Input=cloud))
    solver.UpdatePipeline(0)
    print("particles", solver.GetDataInformation().GetNumberOfPoints())


class TableInParallel(PluginTest):
    def check(self, *command):
        if not shutil.which("mpiexec") or not find_spec("vtkmodules.vtkParallelMPI"):
            self.skipTest("There is no mpiexec, or no MPI in this ParaView")
        for name, content in FILES.items():
            (self.scratch / name).write_text(content)
        variables = {**test_parallel.OUTSIDE_MPI, **test_parallel.CROWDED, "DISPLAY": None}
        said = run_program([*command, __file__, self.scratch], **variables).stdout
        self.assertEqual(said.count("reached 1.6000"), 2, said)
        self.assertEqual(len(re.findall("status Error: .*bad.csv.*line 3", said)), 2, said)
        self.assertIn("particles 512", said)

    def test_two_ranks_of_pvbatch(self):
        self.check("mpiexec", "-n", 2, PROGRAMS / "pvbatch", "--dr")

    def test_two_ranks_of_pvserver(self):
        if not shutil.which("ip") or run_program([*test_parallel.OWN_NETWORK, "true"]).returncode:
            self.skipTest("No network namespace can be made here")
        server = Path(__file__).with_name("with_server.sh")
        self.check(*test_parallel.OWN_NETWORK, "bash", server, PROGRAMS, 2)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        simple.LoadPlugin(str(PLUGIN), remote=False)
    job(Path(sys.argv[1]))
