"""Motion tables, as people and spreadsheets save them and ParaView's CSV reader reads them."""

import unittest

from paraview import simple
from scenes import bounds_of, collider_corners, cube, solve

from support import MAJOR_VERSION, PluginTest, particles

PLAIN = "Time,X,Y\n0,0,0\n0.1,0.2,0\n0.2,0.5,-0.1\n"
SAME = {
    "other case": "TIME,x,y\n0,0,0\n0.1,0.2,0\n0.2,0.5,-0.1\n",
    "other order": "Y,Time,X\n0,0,0\n0,0.1,0.2\n-0.1,0.2,0.5\n",
    "extra columns": "Time,Note,X,Load,Y,\n0,start,0,1,0,\n0.1,,0.2,2,0,\n0.2,end,0.5,3,-0.1,\n",
    "a short extra column": "Time,X,Y,Note\n0,0,0,start\n0.1,0.2,0\n0.2,0.5,-0.1\n",
    "empty lines": "\nTime,X,Y\n0,0,0\n\n0.1,0.2,0\n0.2,0.5,-0.1\n\n",
    "empty rows": "Time,X,Y\n,,\n0,0,0\n0.1,0.2,0\n,,\n0.2,0.5,-0.1\n,,\n,,\n",
    "Windows": "\ufeffTime,X,Y\r\n0,0,0\r\n0.1,0.2,0\r\n0.2,0.5,-0.1",
    "units, quotes, spaces": '"Time (s)", X [m], Y\n"0", 0, 0\n"0.1", 2E-1, 0\n"0.2", .5 , -0.1\n',
}
REFUSED = {
    "no time": ("Step,X\n0,0\n1,1\n", "Time"),
    "no motion": ("Time,Stroke\n0,0\n1,1\n", "VelocityX"),
    "time runs backwards": ("Time,X\n0,0\n0.2,1\n0.1,2\n", r"Time.*row 3|[Rr]ow 3.*Time"),
    "a word": ("Time,X\n0,0\n0.1,far\n", r"\bX\b"),
    "decimal commas": ('Time,X\n0,0\n1,"0,5"\n', r"\bX\b"),
    "semicolons": ("Time;X\n0;0\n1;1\n", "Time"),
    "no rows": ("Time,X\n", "Time"),
}


class Motion(PluginTest):
    def press(self, table, **reading):
        path = self.scratch / f"{len(list(self.scratch.iterdir()))}.csv"
        path.write_text(table, encoding="utf-8", newline="")
        reader = simple.CSVReader(FileName=str(path), **reading)
        ram = simple.MPMCollider(Input=cube(0.4, [-0.6, 0, 0]), Motion=reader, Name="Ram")
        solver = solve(simple.MPMBody(Input=cube(0.4)), ram, Gravity=[0, 0, 0])
        solver.UpdatePipeline(0.2)
        return solver

    def test_the_collider_follows_its_table_until_that_is_taken_away(self):
        solver = self.press(PLAIN)
        self.assert_close(bounds_of(collider_corners(solver))[:4], [-0.3, 0.1, -0.3, 0.1], 1e-6)
        self.assertGreater(particles(solver)["Displacement"][:, 0].mean(), 0.1)
        solver.Input[1].Motion = None
        solver.UpdatePipeline(0.2)
        self.assert_close(bounds_of(collider_corners(solver))[:4], [-0.8, -0.4, -0.2, 0.2], 1e-6)

    def test_other_spellings_give_the_same_run_read_as_numbers_or_as_text(self):
        expected = particles(self.press(PLAIN))
        for name, table in SAME.items():
            for numeric in (True, False):
                with self.subTest(name, numeric=numeric):
                    solver = self.press(table, DetectNumericColumns=numeric)
                    self.assert_same_bits(particles(solver), expected)

    def test_semicolons_and_tabs_give_the_same_run_once_the_reader_is_told(self):
        expected = particles(self.press(PLAIN))
        for mark in ";\t":
            solver = self.press(PLAIN.replace(",", mark), FieldDelimiterCharacters=mark)
            self.assert_same_bits(particles(solver), expected)

    def test_a_table_that_cannot_be_followed_names_the_collider_and_the_column(self):
        for name, (table, column) in REFUSED.items():
            with self.subTest(name):
                message = self.take_failure(self.press(table))
                self.assertIn("Ram", message)
                self.assertRegex(message, column)

    @unittest.skipIf(MAJOR_VERSION >= 6, "Its reader makes up the missing number")
    def test_a_short_row_is_refused(self):
        self.assertRegex(self.take_failure(self.press("Time,X,Y\n0,0,0\n0.1,1\n")), r"Ram.*\bY\b")

    def test_an_empty_cell_is_refused_when_it_is_read_as_text(self):
        solver = self.press("Time,X,Y\n0,0,0\n0.1,,1\n0.2,1,1\n", DetectNumericColumns=False)
        self.assertRegex(self.take_failure(solver), r"\bX\b")
