"""parallel_job.py under mpiexec, against the same in this one process."""

import os
import pickle
import shutil
from pathlib import Path

import numpy as np
import parallel_job
import pictures
import test_oracle

from support import PROGRAMS, PluginTest, run_program

HERE = Path(__file__).parent
JOB = HERE / "parallel_job.py"
# This process is an MPI job too, and mpiexec will not start from within one.
OUTSIDE_MPI = {name: None for name in os.environ if name.startswith(("OMPI_", "PMIX_"))}
# Open MPI otherwise refuses to run as root, as in a container, or with more ranks than cores.
CROWDED = {
    "OMPI_ALLOW_RUN_AS_ROOT": 1,
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
    "OMPI_MCA_rmaps_base_oversubscribe": 1,
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": 1,
    "OMPI_MCA_btl": "self,vader",
    "MPIEXEC_TIMEOUT": 400,
}
# pvserver listens on every address, so it gets a network that has only its own loopback.
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]


class Parallel(PluginTest):
    serial = None

    def setUp(self):
        super().setUp()
        if not shutil.which("mpiexec"):
            self.skipTest("There is no mpiexec")
        if not Parallel.serial:
            Parallel.serial = {job.__name__: job() for job in parallel_job.IN_BATCH}
            self.assertIn("At point 215", self.errors.pop())
            self.assertIn("Force Time", self.errors.pop())
            self.assertIn("Stiffness", self.take_one(self.errors))
            self.assertIn("TimeLimit", self.take_one(self.warnings))

    def check(self, command, ranks, **variables):
        ran = run_program(command, **{**OUTSIDE_MPI, **CROWDED, **variables})
        self.assertEqual(ran.returncode, 0, ran.stdout)
        results = pickle.loads((self.scratch / "results").read_bytes())
        for name, found in results.items():
            with self.subTest(name):
                check = getattr(self, f"check_{name}", self.check_scene)
                check(found, self.serial[name], ranks)
        return ran.stdout

    def assert_alike(self, found, serial):
        self.assertEqual(set(found), set(serial))
        for name in set(serial) - {"ProcessId"}:
            size = np.nanmax(np.abs(serial[name]), initial=1)
            within = 1e-9 * size
            if name == "NumericalLoss":  # On a mountain it is a small difference of large sums.
                within += 8 * np.spacing(np.abs(serial["PotentialEnergy"]).max())
            np.testing.assert_allclose(found[name], serial[name], 0, within, err_msg=name)

    def check_scene(self, found, serial, _ranks):
        for name in ("Id", "Position"):
            np.testing.assert_array_equal(found["start"][name], serial["start"][name])
        self.assert_alike(found["end"], serial["end"])
        self.assert_alike(found["history"], serial["history"])
        self.assertEqual(found.get("walls"), serial.get("walls"))

    def check_oracle(self, found, serial, ranks):
        self.check_scene(found, serial, ranks)
        self.assertIn(f"{ranks} ranks", found["status"])
        self.assertEqual(set(found["end"]["ProcessId"]), set(range(ranks)))
        self.assert_same_bits(found["again"], found["end"])
        expected = test_oracle.oracle(found["start"]["Position"]).position
        self.assert_close(found["end"]["Position"], expected, test_oracle.TOLERANCE["Double"])

    def check_points_in_pieces(self, found, serial, ranks):
        self.check_scene(found, serial, ranks)
        for name in ("Mass", "Pair", "Word", "Serial"):
            np.testing.assert_array_equal(found["end"][name], serial["end"][name])
            self.assertEqual(found["end"][name].dtype, serial["end"][name].dtype)
            self.assertGreater(len(np.unique(serial["end"][name])), 4)
        # Only the last rank has that point.
        self.assertEqual(
            found["refused"], serial["refused"].replace("Error: ", f"Error: On rank {ranks - 1}: ")
        )

    def check_changing_input(self, found, serial, _ranks):
        self.assertEqual(found, serial)

    def check_grouped_parts(self, found, serial, ranks):
        self.check_scene(found, serial, ranks)
        self.assertIn("Force All/Inner/Floor", found["history"])
        end = found["end"]
        start = end["Position"] - end["Displacement"]
        self.assert_close(end["Height"][end["Body"] == 0], start[end["Body"] == 0, 1], 1e-6)

    def check_assembly(self, found, serial, ranks):
        self.check_scene(found, serial, ranks)
        self.assertEqual(found["offered"], ["Zone = 1", "Zone = 2", "Zone = 10"])
        self.assert_close(found["end"]["Zone"], np.array([10, 1, 2])[found["end"]["Body"]], 0)

    def check_pulled_bar(self, found, serial, ranks):
        self.check_scene(found, serial, ranks)
        self.assertGreater(len(found["end"]["Id"]), len(found["start"]["Id"]))

    def check_saved_pieces(self, found, _serial, ranks):
        for saved in found.values():
            self.assertEqual(saved["counts"], list(np.bincount(saved["live"]["ProcessId"])))
            self.assertLess(max(saved["counts"]), 1.3 * sum(saved["counts"]) / ranks)
            self.assert_same_bits(saved["read"], saved["live"])

    def check_interruptions(self, found, serial, _ranks):
        self.assertEqual(found["refused"], serial["refused"])
        self.assertEqual(found["rows"], serial["rows"])
        for name in ("cut", "lone"):
            self.assert_close(found[name]["Position"], serial[name]["Position"], 1e-6)

    def check_abort(self, found, serial, _ranks):
        self.assertIn("Aborted", found["status"])
        self.assertEqual(found["count"], 0)
        self.assert_alike(found["end"], serial["end"])

    def check_batch(self, ranks, **variables):
        command = ["mpiexec", "-n", ranks, PROGRAMS / "pvbatch", "--dr", JOB, self.scratch]
        said = self.check(command, ranks, **variables)
        self.assertEqual((said.count("ERR|"), said.count("WARN|")), (3, 1), said)

    def test_2_and_4_ranks_give_the_serial_results_and_say_each_thing_once(self):
        for ranks in (2, 4):
            with self.subTest(ranks=ranks):
                self.check_batch(ranks, DISPLAY=None)

    def test_3_ranks_do_too_and_draw_the_serial_picture(self):
        self.check_batch(3)
        pictures.assert_matches(self.scratch / "picture.png", "splash_points")

    def test_the_baseline_is_what_one_process_draws_of_that_scene_alone(self):
        parallel_job.draw("splash_points.png")
        pictures.assert_matches("splash_points.png", "splash_points")
        parallel_job.draw(self.scratch / "wrong.png", Stiffness=390)
        with self.assertRaisesRegex(AssertionError, "differs from"):
            pictures.assert_matches(self.scratch / "wrong.png", "splash_points")

    def test_a_client_drives_a_pvserver_of_two_ranks(self):
        if not shutil.which("ip") or run_program([*OWN_NETWORK, "true"]).returncode != 0:
            self.skipTest("No network namespace can be made here")
        command = [*OWN_NETWORK, "bash", HERE / "with_server.sh", PROGRAMS, 2, JOB, self.scratch]
        self.check(command, 2, DISPLAY=None)
