"""tools/run with no display, in a copy of the tree. Only apt and CMake are stand-ins."""

import itertools
import os
import shutil

import pictures

from support import PROGRAMS, ROOT, PluginTest, link_plugin, run_program

# Each prints how it was called. dpkg-query finds everything but xauth, and id is not root's.
STAND_INS = {
    "cmake": 'echo "cmake $*"',
    "sudo": 'echo "sudo $*"',
    "id": "echo 1000",
    "dpkg-query": 'case "$*" in *xauth) exit 1 ;; *) echo "install ok installed" ;; esac',
}


class Run(PluginTest):
    def run_tool(self, *arguments, more_of_the_example=""):
        for directory in ("tools", "data/examples"):
            shutil.copytree(ROOT / directory, self.scratch / directory)
        with (self.scratch / "data/examples/falling_block.py").open("a") as example:
            example.write(more_of_the_example)
        link_plugin(self.scratch)
        for name, script in STAND_INS.items():
            (self.scratch / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.scratch / name).chmod(0o755)
        path = os.pathsep.join([str(self.scratch), str(PROGRAMS), os.environ["PATH"]])
        command = [self.scratch / "tools/run", *arguments]
        return run_program(command, PATH=path, DISPLAY=None, WAYLAND_DISPLAY=None)

    def test_it_says_what_it_installs_then_builds_and_draws_four_panels(self):
        result = self.run_tool()
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertRegex(
            result.stdout,
            r"\AInstalling with apt-get: xauth\nsudo apt-get update\n"
            r"sudo .*apt-get install .* xauth\ncmake -S .*\ncmake --build .*\n.*\.png\n\Z",
        )
        picture = self.scratch / "build/falling_block.png"
        self.assertEqual(result.stdout.splitlines()[-1], str(picture))

        pixels = pictures.read(picture)
        self.assertEqual(pixels.shape, (440, 1680, 3))
        # Without the captions, so that only the fluid can tell the panels apart.
        panels = [pixels[:380, left : left + 420] for left in range(0, 1680, 420)]
        for one, other in itertools.combinations(panels, 2):
            self.assertGreater(pictures.wrong_pixels(one, other), 3000)

    def test_a_simulation_that_fails_leaves_no_picture(self):
        unstable = 'simulation.TimeStepping, simulation.Gravity = "Fixed", [0, -1e5, 0]'
        result = self.run_tool(more_of_the_example=unstable)
        self.assertEqual(result.returncode, 1, result.stdout)
        self.assertRegex(result.stdout, "(?s)diverged.*falling_block failed")
        self.assertFalse((self.scratch / "build/falling_block.png").exists())

    def test_an_unknown_name_lists_the_examples_and_does_nothing(self):
        result = self.run_tool("$(false) *")
        self.assertEqual(result.returncode, 2)
        self.assertIn("\nfalling_block\n", result.stdout)
        self.assertNotIn("apt-get", result.stdout)
