"""Check that dependencies point down the layers in docs/development.md, and form no cycle.

A file depends on those that it includes, and on those that define the functions it names. A source
and its header count as one. Any file may use parampm.h, and the plugin uses nothing else of src.
No backend uses another.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE_SUFFIXES = {".c", ".cu", ".cxx", ".h"}
INCLUDE = re.compile(r'^#include ["<](.+?)[">]', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static|MPM_|GPU_)\w[\w *]*?\b(mpm_\w+)\([^;{]*\) \{", re.MULTILINE)
NOT_CODE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def read_rows() -> dict[str, int]:
    """The row of each directory of src/."""
    lines = (ROOT / "docs/development.md").read_text().splitlines()
    first_cells = [line.split("|")[1] for line in lines if line.startswith("|")]
    return {
        name: row
        for row, cell in enumerate(first_cells)
        for name in re.findall(r"`src/(\w+)/`", cell)
    }


def may_use(source: Path, used: Path, rows: dict[str, int]) -> bool:
    if used.parts[1] == "include":
        return True
    if source.parts[0] != "src":
        return False
    own, other = source.parts[1], used.parts[1]
    if own == other:
        return own != "backends" or len(used.parts) == 3 or source.parts[2] == used.parts[2]
    return rows.get(own, sys.maxsize) < rows.get(other, -1)


def find_dependencies() -> Iterator[tuple[Path, Path]]:
    """Each file, and one of src/ that it uses. Paths are from the root."""
    texts = {
        path.relative_to(ROOT): path.read_text()
        for path in sorted([*ROOT.glob("src/**/*"), *ROOT.glob("Plugin/**/*")])
        if path.suffix in SOURCE_SUFFIXES
    }
    core = {path: text for path, text in texts.items() if path.parts[0] == "src"}
    homes = {name: path for path, text in core.items() for name in DEFINITION.findall(text)}
    for source, text in texts.items():
        for name in INCLUDE.findall(text):
            for start in (source.parent, Path("src")):
                header = (ROOT / start / name).resolve()
                if header.is_relative_to(ROOT) and header.relative_to(ROOT) in core:
                    yield source, header.relative_to(ROOT)
        if source in core and source.suffix != ".h":
            named = set(re.findall(r"\bmpm_\w+", NOT_CODE.sub("", text)))
            named -= set(DEFINITION.findall(text))
            yield from ((source, homes[name]) for name in sorted(named & homes.keys()))


def find_faults() -> Iterator[str]:
    rows = read_rows()
    graph: dict[Path, set[Path]] = {}
    for source, used in dict.fromkeys(find_dependencies()):
        if not may_use(source, used, rows):
            yield f"{source} uses {used}, against the layers in docs/development.md"
        elif source.with_suffix("") != used.with_suffix(""):
            graph.setdefault(source.with_suffix(""), set()).add(used.with_suffix(""))
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        yield "A cycle: " + " uses ".join(map(str, reversed(cycle.args[1])))


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or None)
