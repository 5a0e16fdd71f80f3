"""Check that includes point down the table of directories in docs/development.md.

Any file may use parampm.h, and the plugin uses nothing else of src. No backend uses another.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_SUFFIXES = {".c", ".cu", ".cxx", ".h"}


def read_rows() -> dict[str, int]:
    """The row of each directory of src/."""
    lines = (ROOT / "docs/development.md").read_text().splitlines()
    first_cells = [line.split("|")[1] for line in lines if line.startswith("|")]
    return {
        name: row
        for row, cell in enumerate(first_cells)
        for name in re.findall(r"`src/(\w+)/`", cell)
    }


def may_include(source: Path, header: Path, rows: dict[str, int]) -> bool:
    """Both are relative to the root."""
    if header.parts[1] == "include":
        return True
    if source.parts[0] != "src":
        return False
    own, other = source.parts[1], header.parts[1]
    if own == other:
        return own != "backends" or header.parent in source.parents
    return rows.get(own, sys.maxsize) < rows.get(other, -1)


def find_faults() -> Iterator[str]:
    rows = read_rows()
    for path in sorted([*ROOT.glob("src/**/*"), *ROOT.glob("Plugin/**/*")]):
        if path.suffix in SOURCE_SUFFIXES:
            source = path.relative_to(ROOT)
            for name in re.findall(r'^#include ["<](.+?)[">]', path.read_text(), re.MULTILINE):
                places = [(start / name).resolve() for start in (path.parent, ROOT / "src")]
                for header in filter(Path.is_file, places):
                    inside = header.is_relative_to(ROOT / "src")
                    if inside and not may_include(source, header.relative_to(ROOT), rows):
                        yield f"{source} includes {name}, against the table in docs/development.md"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or None)
