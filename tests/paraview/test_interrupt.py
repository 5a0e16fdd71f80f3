"""Progress, an abort from a script, and TimeLimit."""

from paraview import simple

from support import NO_TIME, PluginTest, history, output, particles, time_shown


class Interrupt(PluginTest):
    def setUp(self):
        super().setUp()
        self.expected = particles(simple.MPMSimulation(), 0.4)
        self.source = simple.MPMSimulation()
        self.algorithm = self.source.GetClientSideObject()

    def on_progress(self, react):
        def observe(algorithm, _event):
            react(algorithm.GetProgress())

        self.addCleanup(
            self.algorithm.RemoveObserver, self.algorithm.AddObserver("ProgressEvent", observe)
        )

    def abort_once_halfway(self):
        pending = [True]

        def abort(fraction):
            if 0.5 < fraction < 1 and pending:
                self.algorithm.SetAbortExecute(pending.pop())

        self.on_progress(abort)


class Progress(Interrupt):
    def test_set_up_and_then_the_run_rise_to_1_once_for_all_three_ports(self):
        phases = {"MPM: setting up": [], "MPM: computing": []}
        self.on_progress(lambda at: phases.get(self.algorithm.GetProgressText(), []).append(at))
        self.source.UpdatePipeline(0.4)
        for fractions, distinct in zip(phases.values(), (2, 10), strict=True):
            self.assertEqual(fractions, sorted(fractions))
            self.assertEqual(fractions[-1], 1)
            self.assertGreater(len(set(fractions)), distinct)
        self.assertEqual(phases["MPM: computing"][0], 0)


class Abort(Interrupt):
    def test_it_empties_every_port_and_asking_again_gives_the_whole_frame(self):
        self.abort_once_halfway()
        self.source.UpdatePipeline(0.4)
        self.assert_empty(self.source)
        self.assertIn("Aborted", self.source.Status)
        self.assert_same_bits(particles(self.source, 0.4), self.expected)

    def test_it_does_not_stick_when_a_filter_asked(self):
        self.abort_once_halfway()
        moved = simple.Transform(Input=self.source)
        moved.UpdatePipeline(0.4)
        self.assertEqual(output(moved).GetNumberOfPoints(), 0)
        self.assert_close(particles(moved, 0.4)["Position"], self.expected["Position"], 0)


class TimeLimit(Interrupt):
    def setUp(self):
        super().setUp()
        self.source.UpdatePipeline(0)
        self.source.TimeLimit = NO_TIME

    def test_a_cut_jump_shows_the_frame_reached_under_its_own_time_and_warns_once(self):
        self.source.UpdatePipeline(0.4)
        self.assertIn("TimeLimit", self.take_one(self.warnings))
        self.assertIn("TimeLimit", self.source.Status)
        self.assert_close([time_shown(self.source, port) for port in range(3)], 0.01, 1e-12)
        self.assertEqual(len(history(self.source)["Time"]), 2)
        self.assert_same_bits(particles(self.source), particles(simple.MPMSimulation(), 0.01))

    def test_asking_again_goes_on_to_the_same_bits(self):
        for frame in range(1, 41):
            self.source.UpdatePipeline(0.4)
            self.assertAlmostEqual(time_shown(self.source), frame / 100)
        self.assertEqual(len(self.warnings), 39)
        self.warnings.clear()
        self.assertNotIn("TimeLimit", self.source.Status)
        self.assert_same_bits(particles(self.source), self.expected)

    def test_continue_goes_on_when_a_filter_asked(self):
        moved = simple.Transform(Input=self.source)
        for frame in (1, 2):
            moved.UpdatePipeline(0.4)
            self.take_one(self.warnings)
            self.assertAlmostEqual(time_shown(moved), frame / 100)
            self.source.Continue()

    def test_playing_is_never_cut_either_way(self):
        self.source.CacheLimit = 0
        times = self.source.TimestepValues[:12]
        for time in times + times[::-1]:
            self.source.UpdatePipeline(time)
            self.assertEqual(time_shown(self.source), time)
