"""A reader upstream that fails, and is then mended."""

from paraview import simple
from scenes import cube, solve

from support import PluginTest, particles

OPTIONS = {".vtp": {"DataMode": "Binary"}, ".stl": {}, ".ply": {}, ".vtk": {}}


class FailedReader(PluginTest):
    def fail_and_mend(self, suffix, damage):
        path = self.scratch / f"part{suffix}"
        simple.SaveData(str(path), simple.Triangulate(cube(0.4)), **OPTIONS[suffix])
        whole = path.read_bytes()
        reader = simple.OpenDataFile(str(path))
        solver = solve(simple.MPMBody(Input=simple.Transform(Input=reader)))
        downstream = simple.PassArrays(Input=solver)
        expected = particles(solver, 0.04)

        damage(path)
        reader.GetClientSideObject().Modified()
        reader.SMProxy.MarkModified(reader.SMProxy)
        for time in (0.04, 0.06):
            downstream.UpdatePipeline(time)
            self.assertRegex(solver.Status, "^Error: .*(upstream has failed|is empty)")
            self.assert_empty(solver)
            self.assertEqual(downstream.GetDataInformation().GetNumberOfPoints(), 0)
        self.assertEqual(sum("vtkMPMSolver" in error for error in self.errors), 1)
        self.errors.clear()
        self.warnings.clear()

        path.write_bytes(whole)
        reader.GetClientSideObject().Modified()
        reader.SMProxy.MarkModified(reader.SMProxy)
        self.assert_same_bits(particles(solver, 0.04), expected)

    def test_a_file_that_is_gone(self):
        for suffix in OPTIONS:
            with self.subTest(suffix):
                self.fail_and_mend(suffix, lambda path: path.unlink())

    def test_a_file_that_is_cut_short(self):
        self.fail_and_mend(".vtp", lambda path: path.write_bytes(path.read_bytes()[:700]))
