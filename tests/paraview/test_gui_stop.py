"""Esc, the abort button and TimeLimit in the real GUI. Unless stopped, these take hours."""

import shutil

from gui import (
    ADD_SOURCE,
    APPLY,
    CONTINUE,
    SPHERE,
    GUITest,
    add_filter,
    enter,
    note,
    python,
    select,
    vcr,
)
from paraview import simple

from support import NO_TIME, PROGRAMS, ROOT, WITH_MPI, run_program

LETTERS = python(
    f"letters = probe.simple.OpenDataFile({str(ROOT / 'data/examples/letters.stl')!r})"
) + python("probe.simple.Transform(Input=letters).Transform.Scale = [0.001] * 3")
TUTORIAL = LETTERS + add_filter("Body") + APPLY + add_filter("Solver")
BODY, SOLVER = "/0:0/0:0/0:0/0:0", "/0:0/0:0/0:0/0:0/0:0"
# Half a million steps to each frame.
SLOW_FRAMES = enter("TimeStep", 2e-8) + enter("TimeLimit", 0)


def escape(stage="computing", percent=0):
    return python(f"probe.when_busy({stage!r}, probe.press_escape, {percent})")


class Stop(GUITest):
    def take_warnings(self, text):
        """Return how many there were."""
        taken = [warning for warning in self.warnings if text in warning]
        self.warnings[:] = [warning for warning in self.warnings if text not in warning]
        return len(taken)

    def test_the_tutorial_turned_to_metal_at_its_last_frame(self):
        seen = self.replay(
            TUTORIAL + enter("CellSize", 0.015) + enter("Duration", 0.6) + APPLY,
            vcr("LastFrame") + note("water"),
            select(BODY) + enter("Material", "Metal") + escape(percent=1) + APPLY + note("stopped"),
            python("probe.when_busy('computing', probe.click_along_the_status_bar, 1)"),
            select(SOLVER) + CONTINUE + note("aborted"),
            vcr("FirstFrame") + vcr("NextFrame") + note("kept"),
        )
        stopped, aborted = seen["stopped"], seen["aborted"]
        self.assertAlmostEqual(seen["water"]["time"], 0.6)
        self.assertEqual(self.take_warnings("Stopped on the way"), 2)
        self.assertRegex(stopped["status"], f"^Stopped .* this is time {stopped['time']:g}")
        self.assertEqual(stopped["particles"], seen["water"]["particles"])
        self.assertTrue(0.006 <= stopped["time"] < aborted["time"] < 0.6, seen)
        self.assertAlmostEqual(seen["kept"]["time"], 0.003)

    def test_in_the_middle_of_a_frame_and_while_playing_and_in_set_up(self):
        seen = self.replay(
            ADD_SOURCE + SLOW_FRAMES + enter("ParticleCount", 100000) + APPLY,
            escape() + vcr("Play") + note("playing"),
            SPHERE + APPLY + add_filter("Body") + APPLY + add_filter("Solver"),
            enter("CellSize", 0.005) + escape("setting up") + APPLY + note("set-up"),
            enter("CellSize", 0.25) + APPLY + note("coarser"),
        )
        playing, set_up = seen["playing"], seen["set-up"]
        self.assertEqual((playing["time"], playing["particles"]), (0, 100000))
        self.assertAlmostEqual(playing["toolbar_time"], 0.01)
        self.assertEqual(self.take_warnings(", with 500000 steps"), 1)
        self.assertEqual(self.take_warnings("Stopped on the way"), 1)
        self.assertEqual(self.take_warnings("Stopped before there was a frame"), 1)
        self.assertEqual((set_up["status"][:7], set_up["particles"]), ("Stopped", 0))
        self.assertGreater(seen["coarser"]["particles"], 0)
        self.assertAlmostEqual(seen["coarser"]["time"], 0.01)

    def test_time_limit_never_gives_a_writer_an_earlier_frame(self):
        folder = str(self.scratch)
        seen = self.replay(
            ADD_SOURCE + enter("TimeLimit", NO_TIME) + enter("Duration", 0.1) + APPLY,
            python("simple = probe.simple; block = simple.GetActiveSource()"),
            python("series = dict(Writetimestepsasfileseries=1, Timestepstride=100)"),
            python(f"simple.SaveData({folder!r} + '/frame.vtp', block, **series)"),
            python("block.Stiffness = 300"),
            python("probe.note_film('film', FrameWindow=[150, 150])"),
        )
        files = sorted(self.scratch.glob("frame*.vtp"))
        times = [simple.OpenDataFile(str(path)).TimestepValues for path in files]
        self.assert_close(times, [[0], [0.05], [0.1]], 1e-9)
        self.assertIn("Time 0.075 ", "".join(seen["film"]))

    def test_on_a_server_of_two_ranks(self):
        # pvserver listens on every address, so it gets a network that has only its own loopback.
        own_network = ["unshare", "--map-root-user", "--net"]
        has_mpi = WITH_MPI and shutil.which("mpiexec")
        if not has_mpi or run_program([*own_network, "ip", "link"]).returncode:
            self.skipTest("It needs MPI and a network namespace")
        serve = f"""ip link set lo up; unset ${{!OMPI_@}} ${{!PMIX_@}}
            mpiexec --allow-run-as-root --oversubscribe -n 2 {PROGRAMS}/pvserver --dr &
            "$@" --server-url=cs://localhost:11111 && wait $!"""
        seen = self.replay(
            ADD_SOURCE + enter("TimeStep", 2e-6) + enter("TimeLimit", 0) + APPLY,
            escape(percent=1) + vcr("LastFrame") + note("stopped"),
            escape(percent=1) + CONTINUE + note("again"),
            vcr("FirstFrame") + vcr("NextFrame") + note("kept"),
            launcher=[*own_network, "bash", "-c", serve, "serve"],
        )
        self.assertIn("2 ranks", seen["stopped"]["status"])
        self.assertTrue(0.02 <= seen["stopped"]["time"] < seen["again"]["time"] < 2, seen)
        self.assertEqual((seen["kept"]["time"], seen["kept"]["particles"]), (0.01, 2048))
        # The server logs each warning, and the client its first line.
        self.assertGreaterEqual(self.take_warnings("Stopped on the way"), 2)
        self.take_warnings("Warning: In vtkMPMAlgorithm")
