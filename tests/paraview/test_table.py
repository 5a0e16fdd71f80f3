"""MPM Table, on files as people and their programs save them."""

import numpy as np
from paraview import servermanager, simple
from scenes import lattice, solve

from support import PluginTest, arrays_of, history, output

ROWS = [[0, 0, 0], [0.1, 12.5, -0.25], [0.2, 1250.75, 0.5]]
NAMES = ["Time (s)", "X (mm)", "VelocityY"]
HEADER = ",".join(NAMES) + "\n"
BODY = "0,0,0\n0.1,12.5,-0.25\n0.2,1250.75,0.5\n"
PLAIN = HEADER + BODY
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")
SPACED = "  0     0      0\n0.1  12.5  -0.25\n0.2 1250.75 0.5  \n"
SAME = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "quoted decimal commas": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "tabs": PLAIN.replace(",", "\t"),
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "spaces": "Time (s) X (mm) VelocityY\n" + SPACED,
    "spaces and decimal commas": SEMICOLONS.replace(";", "   "),
    "padding": PLAIN.replace(",", " , "),
    "Windows": "\ufeff" + PLAIN.replace("\n", "\r\n").rstrip(),
    "old Mac": PLAIN.replace("\n", "\r"),
    "UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "a title": "Press 4, second run,\n\nRate,100\n" + PLAIN,
    "a title with the word time": "Stroke against time of press 4\n" + PLAIN.replace(",", " "),
    "comments": "# Run 4\n" + HEADER + "# slow, then fast\n" + BODY + "% 0.3,0,0\nEND\n",
    "the header in a comment": "# Run 4\n# Time (s) X (mm) VelocityY\n" + SPACED,
    "a count above": "3\n" + PLAIN,
    "a count below": HEADER + "3\n" + BODY,
    "a row of units": "Time,X,VelocityY\ns,mm,-\n" + BODY,
    "units above": "[s],[mm],\nTime,X,VelocityY\n" + BODY,
    "a rule": "Time X VelocityY\n---- ---- ----\n(s) (mm) (-)\n" + SPACED,
    "units in the cells": "Time,X,VelocityY\n0 s,0mm,0\n0.1 s,12.5mm,-0.25\n0.2 s,1250.75mm,0.5\n",
    "empty rows": HEADER + ",,\n" + BODY.replace("\n", "\n \n") + ",,\n",
    "a last separator": PLAIN.replace("\n", ",\n"),
    "exponents": HEADER + "+0.,.0,0E0\n1e-1,1.25D+01,-25E-2\n.2,1.25075e3,.5\n",
    "thousands": PLAIN.replace("1250.75", '"1,250.75"'),
    "thousands in points": SEMICOLONS.replace("1250", "1.250"),
    "thousands in spaces": SEMICOLONS.replace("1250", "1\u00a0250"),
    "a minus sign": PLAIN.replace("-", "\u2212"),
    "a minus last": PLAIN.replace("-0.25", "0.25-"),
    "a minus as brackets": PLAIN.replace("-0.25", "(0.25)"),
}
WITH_NO_HEADER = {
    "commas": BODY,
    "spaces": SPACED,
    "a count": "3\t\n" + BODY.replace(",", "\t"),
    "a count as wide as a row": "3,,\n" + BODY,
    "a title": "Imperial Valley 1940, north\n" + SPACED,
    "a title that begins with Time": "Time history of the second run\n" + SPACED,
    "other names": "Zeit;Weg;Tempo\n" + SEMICOLONS.partition("\n")[2],
}
REFUSED = {
    "thousands or decimals": ("Time;X\n0;0\n1;1,234\n", 'line 3 "1,234".*add a 0'),
    "a point among decimal commas": ("Time;X\n0;0,5\n1;1.234\n", 'line 3 "1.234"'),
    "commas for both": ("Time,X\n0,0\n\n0,5,-0,08\n", "line 4 4 cells for 2.*semicolons"),
    "a word": ("Time,X\n0,0\n0.1,far\n1,1\n", 'line 3 "far" for column X'),
    "a word in the first row": ("Time,X\nabout 0,0\n1,1\n", 'line 2 "about 0"'),
    "a row of words": ("Time,X\n0,0\nn/a,n/a\n1,1\n", 'line 3 "n/a"'),
    "a spreadsheet's error": ("Time,X\n0,0\n#DIV/0!,2\n1,1\n", 'line 3 "#DIV/0!"'),
    "a fault in the first row with no header": ("O.1 0\n1 1\n2 2\n", 'line 1 "O.1"'),
    "a gap between spaces": ("Time X Y\n0 0 0\n1   1\n2 2 2\n", "line 3 2 cells for 3"),
    "a short first row": ("0 0\n1 1 1\n2 2 2\n", 'line 1 "0 0"'),
    "two units": ("Time,X\n0,1 mm\n1,1 cm\n", 'line 3 "1 cm".*unit'),
    "two tables": ("Time,X\n0,0\n1,1\nTime,Y\n2,0\n", 'line 4 "Time"'),
    "fewer rows than the count": ("4\n0 0\n1 1\n", 'line 1 "4".*2 rows'),
    "no rows": ("Time,X\n", "no rows"),
    "nothing": ("", "empty"),
    "a code page": ("Time,RotationZ (°)\n0,0\n".encode("cp1252"), "UTF-8"),
}
RECORD = """PEER NGA STRONG MOTION DATABASE RECORD
Made up, 1/1/2000, Nowhere, 90
ACCELERATION TIME SERIES IN UNITS OF G
NPTS=      7, DT=   .0500 SEC,
   .1000000E+00   .1000000E+00  -.2000000E-01   .3000000E-01   .0000000E+00
  -.4000000E-02  -.5000000E-02
"""
SAMPLES = [0.1, 0.1, -0.02, 0.03, 0, -0.004, -0.005]


class TableTest(PluginTest):
    def save(self, content, suffix="csv"):
        path = self.scratch / f"{len(list(self.scratch.iterdir()))}.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)


class Table(TableTest):
    def read(self, content, suffix="csv", **properties):
        reader = simple.MPMTable(FileName=self.save(content, suffix), **properties)
        reader.UpdatePipeline()
        return output(reader)

    def assert_table(self, table, names, rows):
        columns = arrays_of(table.GetRowData())
        self.assertEqual(list(columns), names)
        np.testing.assert_array_equal(np.column_stack(list(columns.values())), rows)

    def assert_refused(self, content, words, **properties):
        self.assertEqual(self.read(content, **properties).GetNumberOfColumns(), 0)
        self.assertRegex(self.take_one(self.errors), words)

    def test_each_way_of_saving_gives_the_same_table(self):
        for name, content in SAME.items():
            with self.subTest(name):
                self.assert_table(self.read(content), NAMES, ROWS)

    def test_columns_names_what_the_file_does_not(self):
        for name, content in WITH_NO_HEADER.items():
            with self.subTest(name):
                self.assert_table(self.read(content, Columns=NAMES), NAMES, ROWS)
        self.assert_table(self.read(BODY), ["Field 0", "Field 1", "Field 2"], ROWS)
        self.assert_refused(BODY, "3 columns, but Columns names 2", Columns=["Time", "X"])

    def test_a_quantity_above_its_axes_is_part_of_their_names(self):
        table = self.read(",Velocity (mm/s),\nTime,X,Y\n" + BODY)
        self.assert_table(table, ["Time", "Velocity (mm/s) X", "Velocity (mm/s) Y"], ROWS)

    def test_the_other_numbers_show_what_a_comma_means(self):
        for content, value in (("0;0,5\n1;1,234\n", 1.234), ('0,0.5\n1,"1,234"\n', 1234)):
            self.assertEqual(self.read(content).GetValue(1, 1).ToDouble(), value)

    def test_an_empty_cell_is_not_a_number(self):
        table = self.read("Time\tX\n\t1\n1\t\n2\t3\n")
        self.assert_table(table, ["Time", "X"], [[np.nan, 1], [1, np.nan], [2, 3]])

    def test_notes_stay_text(self):
        table = self.read('Note,Time,X,More\n#1,0,0,"two\nlines"\n$,1,1,slow, then fast\n,2,2\n')
        notes = [[table.GetValue(row, column).ToString() for row in range(3)] for column in (0, 3)]
        self.assertEqual(notes, [["#1", "$", ""], ["two\nlines", "slow, then fast", ""]])

    def test_what_is_ambiguous_or_damaged_is_refused_by_its_line(self):
        for name, (content, words) in REFUSED.items():
            with self.subTest(name):
                self.assert_refused(content, words)

    def test_peer_records_new_and_old(self):
        old = RECORD.replace("NPTS=      7, DT=   .0500 SEC,", "  7   0.0500    NPTS, DT")
        rows = np.column_stack([0.05 * np.arange(7), SAMPLES])
        for content, name in (
            (RECORD, "AccelerationX (g)"),
            (RECORD.replace("S OF ", "S\u00a0OF\u00a0"), "AccelerationX (g)"),
            (RECORD.replace("  -", "-"), "AccelerationX (g)"),
            (old.replace("OF G", "OF G. FILTER POINTS: HP=0.1") + " 0 0 0\n", "AccelerationX (g)"),
            (
                RECORD.replace("ACCELERATION", "VELOCITY").replace("OF G", "OF CM/S"),
                "VelocityX (cm/s)",
            ),
            (RECORD.replace("ACCELERATION", "DISPLACEMENT").replace("OF G", "OF CM"), "X (cm)"),
        ):
            self.assert_table(self.read(content, "AT2"), ["Time (s)", name], rows)
        self.assert_refused(RECORD.replace("  7,", "  9,"), "NPTS=      9.*7 values")
        self.assert_refused(RECORD.replace(".3000000E-01", "************"), r'line 5 "\*+"')
        self.assert_refused(RECORD.replace(" IN UNITS OF G", ""), "line 3.*unit")

    def test_a_file_of_points_becomes_a_body(self):
        text = "512\n" + "".join(f"{x}\t{y}\t{z}\t1e-4\n" for x, y, z in lattice())
        table = simple.MPMTable(FileName=self.save(text, "txt"), Columns=["x", "y", "z", "Volume"])
        cloud = simple.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z")
        solver = solve(simple.MPMBody(Input=cloud))
        solver.UpdatePipeline(0)
        self.assert_close(history(solver)["Mass"], 51.2, 1e-4)

    def test_it_is_offered_for_tables_and_takes_no_file_from_another_reader(self):
        factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
        factory.UpdateAvailableReaders()
        session = servermanager.ActiveConnection.Session

        def readers(content, suffix):
            found = factory.GetReaders(self.save(content, suffix), session)
            return [found.GetString(index) for index in range(1, found.GetLength(), 3)]

        for suffix in ("csv", "tsv", "txt"):
            self.assertIn("MPMTable", readers(PLAIN, suffix))
            self.assertEqual(
                simple.OpenDataFile(self.save(PLAIN, suffix)).GetXMLName(), "CSVReader"
            )
        for content, suffix in ((RECORD, "AT2"), (RECORD, "vt2"), (SPACED, "dat"), (SPACED, "xyz")):
            self.assertIn("MPMTable", readers(content, suffix))
        self.assertEqual(simple.OpenDataFile(self.save(RECORD, "AT2")).GetXMLName(), "MPMTable")
        for content, suffix in (
            ('VARIABLES = "X", "Y", "P"\nZONE I=3, F=POINT\n' + SPACED, "dat"),
            ("2\nSalt\nNa 0 0 0\nCl 2.4 0 0\n", "xyz"),
            ("2 2 1\n0 1 0 1\n0 0 1 1\n0 0 0 0\n", "xyz"),
            (np.arange(9, dtype="i4").tobytes(), "xyz"),
        ):
            self.assertNotIn("MPMTable", readers(content, suffix))
