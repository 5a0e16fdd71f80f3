"""docs/paraview.md and docs/scenes.md keep up with the plugin."""

import re

from paraview import simple

from support import PROGRAMS, ROOT, PluginTest, history, link_plugin, run_program

MANUAL = (ROOT / "docs" / "paraview.md").read_text()
SCENES = (ROOT / "docs" / "scenes.md").read_text()
MATERIALS = (ROOT / "docs" / "materials.md").read_text()


def unnamed(names, text):
    return {name for name in names if not re.search(rf"`{name}\b", text)}


class Manual(PluginTest):
    def test_it_names_every_property_array_and_column(self):
        source = simple.MPMSimulation()
        source.UpdatePipeline(0)
        columns = [name for name in history(source) if "Wall" not in name]
        names = {*source.ListProperties(), *source.OutputArrays.Available, *columns}
        self.assertEqual(
            unnamed(names, MANUAL), {"CutShort", "ParticleRadius", "TimestepValues", "WallBounds"}
        )

    def test_it_names_every_property_and_material_of_a_scene(self):
        body = simple.MPMBody(Input=simple.Box())
        proxies = [body, simple.MPMCollider(), simple.MPMEmitter(), simple.MPMSolver()]
        materials = body.GetProperty("Material").Available
        for material in materials:
            body.Material = material
            proxies.append(body.Material)
        names = {*materials, *(name for proxy in proxies for name in proxy.ListProperties())}
        names -= set(simple.MPMSimulation().ListProperties())
        hidden = {"Model", "InputNames", "BoxCorner", "BoxSize"}
        self.assertEqual(unnamed(names, SCENES + MATERIALS), hidden)

    def run_snippets(self, page):
        snippets = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
        (self.scratch / "snippets.py").write_text("".join(snippets))
        link_plugin(self.scratch)
        result = run_program([PROGRAMS / "pvpython", "--dr", "snippets.py"], cwd=self.scratch)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertNotRegex(result.stdout, "ERR|WARN")
        self.assertIn("OpenMP", result.stdout)

    def test_its_snippets_run_one_after_another(self):
        self.run_snippets(MANUAL)
        self.assertEqual(len(list(self.scratch.glob("block/*.vtp"))), 201)

    def test_the_snippets_of_scenes_run(self):
        (self.scratch / "stroke.csv").write_text(
            re.search(r"```csv\n(.*?)```", SCENES, re.DOTALL)[1]
        )
        self.run_snippets(SCENES)
        self.assertIn("Force Press", (self.scratch / "history.csv").read_text())
