"""Run unittest modules, classes or methods: pvpython run.py test_outputs"""

import sys
import unittest

# It fails by raising, because sys.exit after a render crashes ParaView 5.11.
suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
result = unittest.TextTestRunner(stream=sys.__stderr__, verbosity=2).run(suite)
if not result.wasSuccessful() or result.testsRun == 0:
    raise AssertionError("The tests failed")
