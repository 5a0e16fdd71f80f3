"""The names and defaults that scripts rely on, and the help."""

from paraview import servermanager, simple

from support import PluginTest

DEFAULTS = {
    "Stiffness": 400,
    "TimeStep": 2e-4,
    "ParticleCount": 2048,
    "Backend": "Auto",
    "Dimension": 2,
    "GridResolution": 64,
    "BlockOrigin": [0.35, 0.45, 0.35],
    "BlockSize": [0.3, 0.3, 0.3],
    "Velocity": [0, 0, 0],
    "Gravity": [0, -9.8, 0],
    "RandomSeed": 0,
    "Duration": 2,
    "FrameInterval": 0,
    "TimeStepping": "Adaptive",
    "TimeLimit": 0,
    "Precision": "Single",
    "Threads": 0,
    "CacheLimit": 1024,
    "MemoryLimit": 0,
    "OutputArrays": ["Velocity", "VolumeRatio", "Pressure", "Mass"],
}


def properties(source):
    walk = servermanager.PropertyIterator(source.SMProxy)
    return {walk.GetKey(): found for found in walk}


class Properties(PluginTest):
    def test_defaults(self):
        source = simple.MPMSimulation()
        self.assertEqual({name: source.GetProperty(name).GetData() for name in DEFAULTS}, DEFAULTS)
        others = {"Status", "Continue", "CutShort", "TimestepValues"}
        self.assertEqual(set(properties(source)), set(DEFAULTS) | others)

    def test_choices(self):
        source = simple.MPMSimulation()
        self.assertEqual(source.Backend.Available, ["Auto", "Serial", "OpenMP", "CUDA"])
        self.assertEqual(source.TimeStepping.Available, ["Adaptive", "Fixed"])
        self.assertEqual(source.Precision.Available, ["Single", "Double"])

    def test_the_arrays_on_offer_are_those_that_the_core_has(self):
        source = simple.MPMSimulation(OutputArrays=["None of them"])
        source.UpdatePipeline(0)
        offered = ", ".join(["Id", *source.OutputArrays.Available])
        self.assertIn(f"one of {offered}.", self.take_one(self.errors))

    def test_every_property_has_help_and_a_label_that_is_its_name(self):
        for name, found in properties(simple.MPMSimulation()).items():
            with self.subTest(name):
                self.assertGreater(len(found.GetDocumentation().GetDescription().split()), 3)
                self.assertEqual(found.GetXMLLabel().replace(" ", ""), name)
