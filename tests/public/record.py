"""Compares today's public names with those in data/public."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RECORDS = ROOT / "data" / "public"
LISTERS = ROOT / "tools" / "names"


def lost(record, *command):
    """The facts in the record that the command no longer prints."""
    recorded = (RECORDS / record).read_text().splitlines()
    if not recorded:
        raise AssertionError(f"{record} is empty")
    today = subprocess.check_output(command, text=True).splitlines()
    return sorted(set(recorded) - set(today))
