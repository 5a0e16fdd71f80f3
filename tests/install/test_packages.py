"""What cpack makes of this build. Nothing is installed on the machine."""

import os
import re
import shutil
from pathlib import Path

from installed import BUILD, DISPLAY, ROOT, InstallTest, snippet

PROGRAMS = Path(os.environ["PARAMPM_PROGRAMS"])


class PackageTest(InstallTest):
    @classmethod
    def pack(cls, generator, suffix):
        cls.call(
            "cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", cls.scratch
        )
        (package,) = cls.scratch.glob(f"parampm*{suffix}")
        return package


class Archive(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = cls.scratch / "any where é"
        cls.prefix.mkdir()
        cls.call("tar", "-xf", cls.pack("TGZ", ".tar.gz"), "--strip-components=1", cwd=cls.prefix)
        shutil.rmtree(cls.scratch / "_CPack_Packages")

    def test_it_holds_everything_and_does_not_mention_the_build(self):
        self.assert_complete(self.prefix)
        self.assert_no_mention(self.prefix, f"{BUILD}/", f"{ROOT}/Plugin", self.scratch)

    def test_pvpython_runs_the_job(self):
        path = self.prefix / "lib/ParaMPM"
        self.assert_runs_the_job(self.prefix, PROGRAMS / "pvpython", "--dr", PV_PLUGIN_PATH=path)

    def test_find_package_gives_both_libraries(self):
        for target, shared in (("::parampm", True), ("::parampm_static", False)):
            with self.subTest(target):
                lists = snippet("install.md", "project(").replace("::parampm", target)
                program = self.build_with_cmake(lists, f"-DCMAKE_PREFIX_PATH={self.prefix}")
                self.assert_program_runs(program, shared)

    def test_find_package_refuses_a_later_version_and_a_missing_component(self):
        for wanted, reason in (("99", 'version "99"'), ("COMPONENTS VTK", "component VTK")):
            lists = snippet("install.md", "project(").replace("ParaMPM 0.1", f"ParaMPM {wanted}")
            with self.subTest(wanted), self.assertRaisesRegex(AssertionError, reason):
                self.build_with_cmake(lists, f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_pkg_config_gives_both_libraries(self):
        # The shell splits what pkg-config prints at every space.
        link = self.scratch / "prefix"
        link.symlink_to(self.prefix)
        (library,) = link.rglob("libparampm.so")
        command = snippet("install.md", "pkg-config")
        static = command.replace("--libs parampm", "--static --libs parampm | sed $archive")
        for text, shared in ((command, True), (static, False)):
            with self.subTest(text):
                project = self.write_program()
                self.call(
                    *("sh", "-c", text),
                    cwd=project,
                    PKG_CONFIG_PATH=library.parent / "pkgconfig",
                    archive=r"s/-lparampm\b/-l:libparampm.a/",
                )
                self.assert_program_runs(project / "splash", shared, LD_LIBRARY_PATH=library.parent)


class Deb(PackageTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.package = cls.pack("DEB", ".deb")
        cls.call("dpkg-deb", "--extract", cls.package, "root")
        cls.prefix = cls.scratch / "root/usr"

    def test_it_holds_everything(self):
        self.assert_complete(self.prefix)

    def test_it_depends_on_this_paraview_alone_and_on_what_is_installed_here(self):
        depends = self.call("dpkg-deb", "--field", self.package, "Depends").strip()
        version = self.call("dpkg-query", "--show", "--showformat=${Version}", "paraview")
        upstream = re.escape(version.rpartition("-")[0])
        for wanted in (rf"paraview \(>= {upstream}", rf"paraview \(<< {upstream}"):
            self.assertRegex(depends, wanted)
        names = {clause.split()[0] for clause in depends.split(",")}
        self.assertLessEqual({"python3-paraview", "libqt5svg5", "libgomp1"}, names)
        self.call("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")

    def test_each_program_finds_the_plugin_unasked(self):
        for name, before, after in (
            ("pvpython", [], []),
            ("pvbatch", [], []),
            ("paraview", DISPLAY, ["--exit", "--script"]),
        ):
            with self.subTest(name):
                # ParaView looks beside its own program, so a copy sees this root as its own.
                program = shutil.copy(PROGRAMS / name, self.prefix / "bin")
                self.assert_runs_the_job(self.prefix, *before, program, "--dr", *after)
