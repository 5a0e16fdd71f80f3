"""A plain user builds from a git URL. To be quick, the builds are unoptimised and have no CUDA."""

import os
import pwd
import re
import shutil
from pathlib import Path

from installed import ROOT, InstallTest, snippet

PROGRAMS = Path(os.environ["PARAMPM_PROGRAMS"])
SOURCES = (
    "CHANGELOG.md",
    "CMakeLists.txt",
    "LICENSE",
    "README.md",
    "Plugin",
    "data",
    "docs",
    "src",
    "tools",
    "xml",
)
QUICK = ("-DCMAKE_BUILD_TYPE=None", "-DPARAMPM_CUDA=OFF")


class Clone(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # A repository of the tree as it stands, with what is not yet committed.
        origin = cls.scratch / "origin.git"
        cls.call("git", "init", "--bare", "--initial-branch=main", origin)
        git = ("git", "--git-dir", origin, "--work-tree", ROOT)
        cls.call(*git, "add", *SOURCES, cwd=ROOT)
        cls.call(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--message=The tree")
        cls.url = origin.as_uri()
        if os.getuid() == 0:
            nobody = pwd.getpwnam("nobody")
            cls.call("chown", "--recursive", nobody.pw_uid, cls.scratch)
            cls.account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def test_the_prefix_works_when_it_is_moved_and_the_clone_is_gone(self):
        clone, first, prefix = (self.scratch / name for name in ("a clone", "first", "moved é"))
        self.call("git", "clone", self.url, clone)
        self.call(
            *(
                "cmake",
                "-S",
                ".",
                "-B",
                "build",
                "-DPARAMPM_PLUGIN=ON",
                "-DPARAMPM_TESTS=OFF",
                *QUICK,
            ),
            cwd=clone,
            CMAKE_PREFIX_PATH=os.environ["PARAMPM_HOST_PREFIX"],
        )
        self.call("cmake", "--build", clone / "build", "--parallel", os.cpu_count())
        self.call("cmake", "--install", clone / "build", "--prefix", first)
        shutil.rmtree(clone)
        first.rename(prefix)

        self.assert_complete(prefix)
        self.assert_no_mention(prefix, clone, first)
        path = prefix / "lib/ParaMPM"
        self.assert_runs_the_job(prefix, PROGRAMS / "pvpython", "--dr", PV_PLUGIN_PATH=path)
        # Linking is enough here: unoptimised, this program takes long, and the next test runs it.
        self.build_with_cmake(snippet("install.md", "project("), f"-DCMAKE_PREFIX_PATH={prefix}")

    def test_fetch_content_gives_the_library_and_installs_nothing(self):
        fetch = snippet("install.md", "FetchContent")
        lists = re.sub(r"find_package.*\n", fetch, snippet("install.md", "project("))
        program = self.build_with_cmake(lists, f"-Durl_of_the_repository={self.url}", *QUICK)
        self.assert_program_runs(program, shared=True)
        self.call("cmake", "--install", program.parent, "--prefix", self.scratch / "unused")
        self.assertFalse((self.scratch / "unused").exists())
