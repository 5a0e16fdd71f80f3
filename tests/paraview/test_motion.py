"""The motion that a table gives, through MPM Table and through ParaView's CSV reader."""

from pathlib import Path

import test_table
from paraview import simple
from scenes import bounds_of, collider_corners, cube, solve

from support import particles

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
    "semicolons": "Time;X;Y\n0;0;0\n0,1;0,2;0\n0,2;0,5;-0,1\n",
    "other units": "Time (ms),X (cm),Disp Y (mm)\n0,0,0\n100,20,0\n200,50,-100\n",
    "a row of units": "Run 4\nTime\tX\tY\nms\tcm\tm\n0\t0\t0\n100\t20\t0\n200\t50\t-0.1\n",
}
REFUSED = {
    "no time": ("Step,X\n0,0\n1,1\n", "Time"),
    "no motion": ("Time,Stroke\n0,0\n1,1\n", "VelocityX"),
    "time runs backwards": ("Time,X\n0,0\n0.2,1\n0.1,2\n", r"Time.*row 3|[Rr]ow 3.*Time"),
    "a word": ("Time,X\n0,0\n0.1,far\n", r"\bX\b"),
    "an empty cell": ("Time,X,Y\n0,0,0\n0.1,,1\n0.2,1,1\n", r"Column X.*row 2"),
    "a short row": ("Time,X,Y\n0,0,0\n0.1,1\n", r"Column Y.*row 2"),
    "a long row": ("Time,X\n0,0\n0,5,-0,08\n1,0\n", "line 3"),
    "two of a name": ("Time,X,Time,Y\n0,0,0,0\n1,1,2,1\n", "two columns for Time"),
    "an unknown unit": ("Time,X (thou)\n0,0\n1,1\n", "thou"),
    "a turn with no axis": ("Time,X,Rotation\n0,0,0\n1,1,90\n", '"Rotation"'),
    "no rows": ("Time,X\n", "Time"),
}


def push(motion, **properties):
    ram = simple.MPMCollider(Input=cube(0.4, [-0.6, 0, 0]), Motion=motion, Name="Ram")
    solver = solve(simple.MPMBody(Input=cube(0.4)), ram, Gravity=[0, 0, 0], **properties)
    solver.UpdatePipeline(0.2)
    return solver


def moved_by(solver):
    return bounds_of(collider_corners(solver))[::2] - [-0.8, -0.2, -0.2]


def with_z(table, function):
    return simple.Calculator(
        table, AttributeType="Row Data", ResultArrayName="Z", Function=function
    )


def computed(script):
    return simple.ProgrammableSource(OutputDataSetType="vtkTable", Script=script)


class Motion(test_table.TableTest):
    def press(self, table, **reading):
        return push(simple.CSVReader(FileName=self.save(table), **reading))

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
            with self.subTest(name):
                solver = push(simple.MPMTable(FileName=self.save(table)))
                self.assert_same_bits(particles(solver), expected)

    def test_any_delimiter_gives_the_same_run_once_the_reader_is_told(self):
        expected = particles(self.press(PLAIN))
        for mark in ";\t:":
            solver = self.press(PLAIN.replace(",", mark), FieldDelimiterCharacters=mark)
            self.assert_same_bits(particles(solver), expected)

    def test_a_table_that_cannot_be_followed_names_the_collider_and_the_column(self):
        for name, (table, column) in REFUSED.items():
            with self.subTest(name):
                message = self.take_failure(self.press(table))
                self.assertIn("Ram", message)
                self.assertRegex(message, column)

    def test_a_row_with_decimal_commas_is_not_dropped(self):
        solver = self.press("Time;Y\n0;0\n0,5;-0,08\n1;0\n", FieldDelimiterCharacters=";")
        self.assert_close(moved_by(solver), [0, -0.032, 0], 1e-6)

    def test_a_filter_after_the_csv_reader_is_followed_only_if_the_file_was_read_right(self):
        def filtered(table, **reading):
            return push(with_z(simple.CSVReader(FileName=self.save(table), **reading), "Time"))

        for table in (PLAIN, SAME["empty lines"], SAME["Windows"]):
            self.assert_close(moved_by(filtered(table)), [0.5, -0.1, 0.2], 1e-6)
        for table, words in (
            ("Time,X\n0,0\n0.1,\n0.2,1\n", 'empty cell in row 2 of column "X".*MPM Table'),
            ("Time,X\n,\n0.1,1\n0.2,1\n", "3 rows for the 2.*MPM Table"),
            ("Time,X\n0,0\n0,5,-0,08\n1,0\n", "line 3"),
        ):
            self.assertRegex(self.take_failure(filtered(table)), words)
        solver = filtered("Time;X\n0;0\n1;1.250\n2;1.500,5\n", FieldDelimiterCharacters=";")
        self.assertRegex(self.take_failure(solver), 'another number.*row 2 of column "X"')

    def test_a_record_moves_as_it_comes_and_keeps_its_unit_under_another_name(self):
        record = test_table.RECORD.partition("NPTS")[0] + "NPTS= 2, DT= 1 SEC\n0.5 0.5\n"
        fall = 0.5 * 9.80665 * 0.2**2 / 2
        reader = simple.MPMTable(FileName=self.save(record, "AT2"))
        self.assert_close(moved_by(push(reader)), [fall, 0, 0], 1e-6)
        reader.Columns = ["Time", "AccelerationY"]
        self.assert_close(moved_by(push(with_z(reader, "Time / 2"))), [0, fall, 0.1], 1e-6)

    def test_a_file_that_goes_bad_stops_the_solver_until_it_is_mended(self):
        path = Path(self.save(PLAIN))
        reader = simple.MPMTable(FileName=str(path))
        solver = push(with_z(reader, "0"))
        reader.FileName = str(path.with_name("gone.csv"))
        solver.UpdatePipeline(0.2)
        self.assertIn("cannot be opened", self.errors.pop(0))
        self.assertRegex(self.take_failure(solver), 'gone.csv" cannot be opened')
        reader.FileName = str(path)
        solver.UpdatePipeline(0.2)
        self.assert_close(moved_by(solver), [0.5, -0.1, 0], 1e-6)

    def test_units_that_the_densities_belie_are_refused(self):
        reader = simple.MPMTable(FileName=self.save(SAME["other units"]))
        self.assertIn("Set Units to SI", self.take_failure(push(reader, Units="mm-t-s")))

    def test_a_computed_table_loses_no_vector_and_no_row(self):
        vectors = """
import numpy as np
output.RowData.append(np.array([0.0, 1]), "Time")
output.RowData.append(np.array([[100.0, -50, 25]] * 2), "Velocity (cm/s)")
"""
        self.assert_close(moved_by(push(computed(vectors))), [0.2, -0.1, 0.05], 1e-6)
        words = """
from vtkmodules.vtkCommonCore import vtkStringArray
for name in ("Time", "X"):
    column = vtkStringArray()
    column.SetName(name)
    for cell in ("0", "0,5", "1"):
        column.InsertNextValue(cell)
    output.AddColumn(column)
"""
        self.assertRegex(self.take_failure(push(computed(words))), "Column Time.*row 2")
