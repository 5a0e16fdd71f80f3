"""A frame is a function of the properties and the time, however it is reached."""

from paraview import simple

from support import HISTORY, NO_TIME, PluginTest, history, output, particles, time_shown

SPLASH = 0.5


def frame(source, time=None):
    return {**particles(source, time), **{f"row {k}": v for k, v in history(source).items()}}


class SameBits(PluginTest):
    def setUp(self):
        super().setUp()
        jumped = simple.MPMSimulation()
        self.expected = frame(jumped, SPLASH)
        simple.Delete(jumped)

    def test_played(self):
        source = simple.MPMSimulation()
        for time in source.TimestepValues[:51]:
            source.UpdatePipeline(time)
        self.assert_same_bits(frame(source), self.expected)

    def test_scrubbed_back_with_any_cache(self):
        for mebibytes in (1024, 0.3, 0):
            with self.subTest(CacheLimit=mebibytes):
                source = simple.MPMSimulation(CacheLimit=mebibytes)
                for time in (0.9, 0.1, 0.7, 0, 0.51):
                    source.UpdatePipeline(time)
                self.assert_same_bits(frame(source, SPLASH), self.expected)

    def test_two_sources_stepped_in_turn(self):
        source, other = simple.MPMSimulation(), simple.MPMSimulation(Stiffness=100)
        for time in source.TimestepValues[:51]:
            source.UpdatePipeline(time)
            other.UpdatePipeline(time)
        self.assert_same_bits(frame(source), self.expected)
        self.assertFalse((particles(other)["Position"] == self.expected["Position"]).all())

    def test_at_any_thread_count(self):
        for threads in (1, 2, 7):
            with self.subTest(Threads=threads):
                source = simple.MPMSimulation(Threads=threads)
                self.assert_same_bits(frame(source, SPLASH), self.expected)

    def test_after_a_property_is_changed_and_changed_back(self):
        source = simple.MPMSimulation(Stiffness=100)
        source.UpdatePipeline(SPLASH)
        source.Stiffness = 400
        self.assert_same_bits(frame(source, SPLASH), self.expected)


class Times(PluginTest):
    def test_frames_span_the_duration(self):
        source = simple.MPMSimulation()
        self.assert_close(source.TimestepValues[:], [n / 100 for n in range(201)], 1e-12)
        source.Duration, source.FrameInterval = 1, 0.3
        self.assert_close(source.TimestepValues[:], [0, 0.3, 0.6, 0.9], 1e-12)
        self.assertEqual(simple.GetTimeKeeper().TimestepValues[:], source.TimestepValues[:])

    def test_a_time_shows_the_frame_at_or_before_it_on_every_port(self):
        source = simple.MPMSimulation(Duration=0.3, FrameInterval=0.01)
        for asked, shown in ((0.29, 0.29), (0.0399, 0.03), (-1, 0), (50, 0.3)):
            source.UpdatePipeline(asked)
            self.assert_close([time_shown(source, port) for port in range(3)], shown, 1e-12)

    def test_a_filter_on_another_port_sets_the_time(self):
        source = simple.MPMSimulation()
        source.UpdatePipeline(0.02)
        simple.PassArrays(Input=source[HISTORY]).UpdatePipeline(0.07)
        self.assertEqual(output(source, HISTORY).GetNumberOfRows(), 8)

    def test_settings_that_leave_the_frames_alone_keep_the_run(self):
        source = simple.MPMSimulation(FrameInterval=0.01)
        source.UpdatePipeline(SPLASH)
        # A run that started again would now be cut short after one frame.
        source.TimeLimit = NO_TIME
        changes = {"OutputArrays": ["Stress"], "Threads": 1, "Duration": 3, "CacheLimit": 100}
        for name, value in changes.items():
            with self.subTest(name):
                setattr(source, name, value)
                source.UpdatePipeline(SPLASH)
                self.assertAlmostEqual(time_shown(source), SPLASH)
