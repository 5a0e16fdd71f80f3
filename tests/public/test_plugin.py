"""The plugin keeps its recorded proxies, properties and arrays, and loads the recorded state."""

import numpy as np
from paraview import simple
from record import LISTERS, RECORDS, lost
from scenes import collider_corners

from support import PLUGIN, PROGRAMS, PluginTest, history, particles


class Public(PluginTest):
    maxDiff = None

    def test_no_name_is_lost(self):
        command = [PROGRAMS / "pvpython", "--dr", LISTERS / "plugin_names.py", PLUGIN]
        self.assertEqual(lost("plugin.txt", *command), [])

    def test_the_state_file_runs_as_its_settings_say(self):
        simple.LoadState(str(RECORDS / "scene.pvsm"))

        block = particles(simple.FindSource("block"), 0.05)
        self.assertEqual(len(block["Id"]), 1600)
        self.assert_close(block["Velocity"].mean(axis=0), [1, -5 * 0.05, 0], 1e-9)

        solver = simple.FindSource("solver")
        self.assert_close(solver.TimestepValues[:], np.arange(11) * 0.02, 1e-12)
        seen = particles(solver, 0.2)
        self.assertIn("DeformationGradient", seen)
        self.assertEqual(solver.WallYMin, "Stick")
        jelly, sand, stream = (seen["Mass"][seen["Body"] == n].sum() for n in range(3))
        self.assert_close([jelly, sand], [500 * 0.4**3, 1800 * 0.4**3], 1e-3)
        # Density x area x speed x time, to within one layer of particles.
        self.assert_close(stream, 900 * 0.2**2 * 3 * (0.15 - 0.05), 900 * 0.2**2 * 0.05)
        # The table moves the ram by 0.3 from x = -0.5, into the jelly.
        self.assert_close(collider_corners(solver)[:, 0].max(), -0.5 + 0.2 + 0.3, 1e-6)
        self.assertLess(history(solver)["Force Ram"][:, 0].min(), 0)
