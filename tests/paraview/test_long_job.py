"""data/examples/batch/long_job.py when its files come to harm. test_batch runs it as a program."""

import contextlib
import io
import re
import resource
import runpy
import signal
from pathlib import Path
from unittest import mock

from paraview import simple
from snippets import snippets_of
from test_batch import LONG_JOB, read_columns

from support import ROOT, PluginTest, particles

JOB = runpy.run_path(str(LONG_JOB))
INTERVAL = 0.001


@contextlib.contextmanager
def files_cut_at(size):
    """As on a full disk, a write past this size is cut short."""
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


def cut(path, count):
    path.write_bytes(path.read_bytes()[:-count])


class LongJob(PluginTest):
    def setUp(self):
        super().setUp()
        self.directory = self.scratch / "100%s \"sûr\" 'a' & <b>\nc"
        self.index = self.directory / "series.pvd"

    def run_job(self, last, at_each_frame=lambda _: None):
        """Returns the frames that it wrote."""
        self.solver = simple.MPMSimulation(ParticleCount=5, FrameInterval=INTERVAL, DiskLimit=0)
        self.solver.Duration = last * INTERVAL
        written = []

        def note(frame, *_):
            written.append(frame)
            at_each_frame(frame)

        with (
            mock.patch.dict(JOB["run"].__globals__, show_progress=note),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            JOB["run"](self.solver, self.directory)
        return written

    def file_of(self, pattern):
        return next(self.directory.glob(f"parampm-*/{pattern}"))

    def assert_complete(self, last):
        series = simple.OpenDataFile(str(self.index))
        times = [frame * INTERVAL for frame in range(last + 1)]
        self.assertEqual(list(series.TimestepValues), times)
        for time in times:
            self.assert_same_bits(particles(series, time), particles(self.solver, time))
        self.assertEqual(list(read_columns(self.directory / "history.csv")["Time"]), times)

    def test_it_writes_again_just_the_frames_that_are_lost_or_cut_short(self):
        self.run_job(6)
        self.file_of("000001.pvtp").unlink()
        cut(self.file_of("000002.pvtp"), 30)
        self.file_of("000004/*.vtp").unlink()
        cut(self.file_of("000005/*.vtp"), 30)
        self.assertEqual(self.run_job(6), [1, 2, 4, 5])
        self.assert_complete(6)

    def test_it_goes_on_from_a_series_that_is_empty_or_damaged(self):
        self.run_job(1)
        for last, text in enumerate([b"", self.index.read_bytes()[:-40], b"\0\xff<"], 2):
            self.index.write_bytes(text)
            self.assertEqual(self.run_job(last), [last])
        self.assert_complete(4)

    def test_a_frame_lost_while_it_runs_is_a_failure(self):
        def lose_one(frame):
            if frame == 2:
                self.file_of("000001/*.vtp").unlink()

        with self.assertRaisesRegex(SystemExit, "000001.pvtp was lost"):
            self.run_job(3, lose_one)

    def test_a_history_cut_short_is_a_failure_and_the_old_one_stays(self):
        self.run_job(3)
        history = self.directory / "history.csv"
        whole = history.read_bytes()
        for size in (len(whole) - 1, whole.rindex(b"\n", 0, -1) + 1):
            with self.assertRaisesRegex(SystemExit, "history.csv could not"), files_cut_at(size):
                self.run_job(3)
            self.assertEqual(history.read_bytes(), whole)

    def test_a_series_that_cannot_grow_is_a_failure_and_stays_readable(self):
        self.run_job(1)
        whole = self.index.read_bytes()
        with self.assertRaisesRegex(SystemExit, "series.pvd could"), files_cut_at(len(whole) + 9):
            JOB["add_to_series"](self.index, self.file_of("000001.pvtp"), 1.0)
        self.assertEqual(self.index.read_bytes(), whole)

    def test_a_late_frame_writes_no_more_than_an_early_one(self):
        totals = []

        def count_bytes(frame):
            totals.append(int(re.findall(r"wchar: (\d+)", Path("/proc/self/io").read_text())[0]))
            self.assertEqual(self.index.read_text().count("<DataSet"), frame + 1)

        self.run_job(30, count_bytes)
        # An entry of the series takes 70 bytes, and the numbers in a frame vary in length.
        self.assertLess(totals[30] - totals[29], totals[2] - totals[1] + 3 * 70)


class OwnScript(PluginTest):
    def test_the_manuals_script_raises_if_the_simulation_fails_half_way(self):
        page = snippets_of((ROOT / "docs/batch.md").read_text())
        (script,) = (each.text for each in page if each.language == "python")
        script = script.replace('"series.pvd"', repr(str(self.scratch / "series.pvd")))
        script = script.replace("Duration", 'TimeStepping="Fixed", Gravity=[0, -3e3, 0], Duration')
        with self.assertRaisesRegex(RuntimeError, "Error: .*diverged"):
            exec(script, {})
        self.errors.clear()
        series = simple.OpenDataFile(str(self.scratch / "series.pvd"))
        self.assertEqual(len(particles(series, 0.01)["Id"]), 2048)
