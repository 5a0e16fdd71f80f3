"""The C library keeps its recorded functions, layouts, constants and names."""

import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from record import LISTERS, ROOT, lost

INCLUDE = ROOT / "src" / "include"


def lost_with(include):
    library = os.environ["PARAMPM_LIBRARY"]
    return lost("c.txt", sys.executable, LISTERS / "c_names.py", include, library)


def lost_after(*edits):
    """With the header changed by these pairs of old and new text."""
    with tempfile.TemporaryDirectory() as scratch:
        include = shutil.copytree(INCLUDE, Path(scratch, "include"))
        text = (include / "parampm.h").read_text()
        for old, new in edits:
            if text.count(old) != 1:
                raise AssertionError(f"The header no longer has just one {old!r}")
            text = text.replace(old, new)
        (include / "parampm.h").write_text(text)
        return "\n".join(lost_with(include))


class Names(unittest.TestCase):
    maxDiff = None

    def test_none_is_lost(self):
        self.assertEqual(lost_with(INCLUDE), [])

    def test_additions_pass(self):
        found = lost_after(
            ("} mpm_run_def;", "double more; } mpm_run_def;"),
            ("} mpm_status;", ", MPM_MORE = 99 } mpm_status; void mpm_more(void);"),
            ("#define MPM_MAX_BODIES", "#define MPM_MAX_MORE 1\n#define MPM_MAX_BODIES"),
        )
        self.assertEqual(found, "")

    def test_each_kind_of_break_is_found(self):
        breaks = {
            "function mpm_sim_destroy": ("MPM_API void mpm_sim_destroy(mpm_sim* sim);", ""),
            "function mpm_sim_frame_at": ("sim, double time);", "sim, float time);"),
            "member mpm_run_def.duration": ("double duration;", "double early; double duration;"),
            "member mpm_block_def.stiffness": ("double stiffness;", "int64_t stiffness;"),
            "size mpm_mesh": ("} mpm_mesh;", "double more; } mpm_mesh;"),
            "constant MPM_STICK": ("MPM_STICK = 2", "MPM_STICK = 7"),
            "macro MPM_MAX_CELLS": ("#define MPM_MAX_CELLS", "#define MPM_MOST_CELLS"),
        }
        found = lost_after(*breaks.values())
        for name in breaks:
            self.assertIn(name, found)
