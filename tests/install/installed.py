"""What the tests of installing share. The programs that they build are those in the manual."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PARAMPM_BUILD"])
DISPLAY = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x1024x24 -noreset")
PLUGIN = "lib/ParaMPM/ParaMPM.so"
# Any of these could make something other than what was installed be found.
SEARCH_PATHS = ("PV_PLUGIN_PATH", "PV_PLUGIN_CONFIG_FILE", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH")


def snippet(page, word):
    """The first block of code on that page of the manual that has the word in it."""
    blocks = re.findall(r"(?ms)^```\w[^\n]*\n(.*?)^```", (ROOT / "docs" / page).read_text())
    return next(block for block in blocks if word in block)


class InstallTest(unittest.TestCase):
    """Has a scratch folder for the whole class, and runs programs there."""

    account = None

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="parampm-")
        cls.addClassCleanup(scratch.cleanup)
        cls.scratch = Path(scratch.name).resolve()

    @classmethod
    def call(cls, *command, cwd=None, **variables):
        """Return what it printed, or fail with that."""
        environment = {name: text for name, text in os.environ.items() if name not in SEARCH_PATHS}
        environment |= {"HOME": cls.scratch, "XDG_RUNTIME_DIR": cls.scratch, **variables}
        result = subprocess.run(
            [str(word) for word in command],
            env={name: str(value) for name, value in environment.items()},
            cwd=cwd or cls.scratch,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            check=False,
            **(cls.account or {}),
        )
        if result.returncode != 0:
            raise AssertionError(f"{command} gave {result.returncode}:\n{result.stdout}")
        return result.stdout

    def assert_complete(self, prefix):
        for name in (PLUGIN, "include/parampm.h", "share/doc/parampm/docs/install.md"):
            self.assertTrue((prefix / name).is_file(), name)
        for name in ("libparampm.so", "libparampm.a", "ParaMPMConfig.cmake", "parampm.pc"):
            self.assertEqual(len(list(prefix.rglob(name))), 1, name)
        examples = {path.name for path in (prefix / "share/parampm/examples").iterdir()}
        self.assertLessEqual({path.name for path in ROOT.glob("data/examples/*.py")}, examples)
        self.assertEqual(list(prefix.rglob("*vtk*.[ah]")), [])

    def assert_no_mention(self, prefix, *folders):
        """Only debugging information, which device code always has, may say where it was built."""
        for path in prefix.rglob("*"):
            if path.is_file() and path.suffix != ".a":
                text = path.read_text("latin-1")
                if text.startswith("\x7fELF"):
                    text = self.call("readelf", "--dynamic", "--string-dump=.rodata", path)
                for folder in folders:
                    self.assertFalse(str(folder) in text, f"{path} mentions {folder}")

    def assert_runs_the_job(self, prefix, *command, **variables):
        report = self.scratch / "job.json"
        report.unlink(missing_ok=True)
        job = shutil.copy(Path(__file__).with_name("job.py"), self.scratch)
        self.assertNotRegex(self.call(*command, job, **variables), "ERR|WARN|Traceback")
        seen = json.loads(report.read_text())
        self.assertEqual(seen["plugins"], [str(prefix / PLUGIN)])
        self.assertEqual(seen["particles"], 8 * 4**3)
        left, right, bottom = seen["bounds"][:3]
        self.assertLess(bottom, -0.4, "It has not reached the floor")
        self.assertGreater(right - left, 0.7, "It has not spread")

    def write_program(self, cmake_lists="", main=None):
        project = Path(tempfile.mkdtemp(dir=self.scratch))
        project.chmod(0o777)
        (project / "main.c").write_text(main or snippet("c-api.md", "int main"))
        (project / "CMakeLists.txt").write_text(cmake_lists)
        return project

    def build_with_cmake(self, cmake_lists, *options, main=None):
        project = self.write_program(cmake_lists, main)
        self.call("cmake", "-S", project, "-B", project / "build", *options)
        self.call("cmake", "--build", project / "build", "--parallel", os.cpu_count())
        return project / "build/splash"

    def assert_program_runs(self, program, shared, **variables):
        self.assertRegex(self.call(program, **variables), r"^Particle 0 is at 0\.\d+, 0\.\d+\n")
        self.assertEqual("libparampm.so.1" in self.call("readelf", "--dynamic", program), shared)
