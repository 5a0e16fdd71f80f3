"""tools/bench on small scenes. Nothing here depends on a time."""

import contextlib
import io
import math
import sys
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock

import measure
import rivals
from library import Engine, Library
from port import Port
from splash import KINDS, Splash

BUILD = sys.argv.pop()
ENGINE = Engine(Library(Path(BUILD, "tests/bench/libparampm_bench.so")), "openmp", 2)


def rows_of(*arguments):
    """The cells of the tables that a command prints, by their headings."""
    printed = io.StringIO()
    argv = ["bench", *arguments, "--threads", "2", "--build", BUILD]
    with mock.patch("sys.argv", argv), contextlib.redirect_stdout(printed):
        measure.main()
    rows = []
    for table in printed.getvalue().split("\n\n"):
        cells = [line[2:-2].split(" | ") for line in table.splitlines() if line.startswith("| ")]
        rows += [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]
    return rows


class Driver(unittest.TestCase):
    def test_the_port_agrees_and_is_timed_on_every_scene(self):
        rows = rows_of("port", "--sizes", "1e3", "--steps", "200")
        self.assertEqual([row["Scene"] for row in rows], 2 * [k.title for k in KINDS.values()])
        self.assertEqual({row["Steps"] for row in rows[len(KINDS) :]}, {"200"})

    def test_a_rival_with_other_physics_does_not_agree(self):
        for name, change in ("sand", {"material": "Metal"}), ("collider", {"ball": False}):

            def other(splash, engine, change=change):
                return Port(replace(splash, kind=replace(splash.kind, **change)), engine)

            with self.subTest(name), contextlib.redirect_stdout(io.StringIO()):
                self.assertFalse(rivals.print_agreement([KINDS[name]], ENGINE, {"other": other}))

    def test_a_rival_keeps_nearer_to_us_for_the_deformation_that_it_is_handed(self):
        for name in "fluid2d", "jelly", "metal":
            splash = Splash.of(KINDS[name], 8000)
            simulation = splash.start(ENGINE, frame_steps=10)
            at_rest = splash.moment_of(simulation).deformation
            simulation.seek(5)
            moment = splash.moment_of(simulation)
            unstrained = replace(moment, deformation=at_rest)
            simulation.seek(6)
            ours = simulation.read("Position")[moment.ids]
            port, misses = Port(splash, ENGINE), []
            for start in moment, unstrained:
                port.run(start, 10)
                misses.append(abs(ours - port.position).mean())
            self.assertLess(misses[0], misses[1], name)

    def test_the_clock_on_parallel_regions_runs_only_with_threads(self):
        for threads in 1, 2:
            simulation = Splash.of(KINDS["fluid2d"], 10_000).start(replace(ENGINE, threads=threads))
            before = ENGINE.library.parallel_seconds()
            simulation.advance()
            self.assertEqual(ENGINE.library.parallel_seconds() > before, threads > 1)

    def test_each_other_command_ends_its_rows_with_a_figure(self):
        small = "--sizes", "1e3", "--rounds", "1", "--steps", "200", "--cells", "64"
        for command in "threads", "tenfold", "long", "default", "paraview", "stamping":
            with self.subTest(command):
                last = list(rows_of(command, *small)[-1].values())[-1]
                self.assertTrue(math.isfinite(float(last.split()[-1].replace(",", ""))))


unittest.main()
