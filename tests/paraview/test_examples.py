"""Each example of a scene against its regression image, which is left in the working directory."""

import runpy

import pictures
from paraview import simple

from support import ROOT, PluginTest

EXAMPLES = ROOT / "data" / "examples"
# Early enough that no backend's rounding has grown to a pixel.
TIMES = {"dam_break": 0.4, "pour_into_cup": 0.2, "paddle_wheel": 0.2, "jelly_in_water": 0.32}


class Examples(PluginTest):
    def test_each_has_a_picture(self):
        self.assertEqual({path.stem for path in EXAMPLES.glob("*.py")}, {*TIMES, "falling_block"})

    def test_each_matches_its_baseline_which_refuses_the_frame_before(self):
        for name, time in TIMES.items():
            with self.subTest(name):
                self.clear_pipeline()
                simple.CreateRenderView(ViewSize=[400, 400])
                example = runpy.run_path(str(EXAMPLES / f"{name}.py"))
                example["solver"].Precision = "Double"
                for path, moment in ((self.scratch / "early", time - 0.01), (name, time)):
                    example["view"].ViewTime = moment
                    pictures.take(example["view"], f"{path}.png")
                pictures.assert_matches(f"{name}.png", name)
                with self.assertRaisesRegex(AssertionError, "differs from"):
                    pictures.assert_matches(self.scratch / "early.png", name)
