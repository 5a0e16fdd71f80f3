"""docs/paraview.md keeps up with the plugin."""

import re

from paraview import simple

from support import PROGRAMS, ROOT, PluginTest, history, link_plugin, run_program

MANUAL = (ROOT / "docs" / "paraview.md").read_text()


class Manual(PluginTest):
    def test_it_names_every_property_array_and_column(self):
        source = simple.MPMSimulation()
        source.UpdatePipeline(0)
        columns = [name for name in history(source) if "Wall" not in name]
        names = {*source.ListProperties(), *source.OutputArrays.Available, *columns}
        unnamed = {name for name in names if not re.search(rf"`{name}\b", MANUAL)}
        self.assertEqual(unnamed, {"CutShort", "TimestepValues"})

    def test_its_snippets_run_one_after_another(self):
        snippets = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
        (self.scratch / "snippets.py").write_text("".join(snippets))
        link_plugin(self.scratch)
        result = run_program([PROGRAMS / "pvpython", "--dr", "snippets.py"], cwd=self.scratch)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertNotRegex(result.stdout, "ERR|WARN")
        self.assertIn("OpenMP", result.stdout)
        self.assertEqual(len(list(self.scratch.glob("block/*.vtp"))), 201)
