"""Run clang-tidy, in parallel, on the project's own C and C++ files in a CMake build.

Usage: tidy.py BUILD_DIRECTORY
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Entry = dict[str, str]

# The commands were written for GCC.
CLANG_ARGUMENTS = [
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-Qunused-arguments",
]


def unify(entries: list[Entry], unified: Path) -> Entry:
    """Make one source of several that share their flags, so that their headers are read once."""
    lines = [
        f'#include "{entry["file"]}" // NOLINT(bugprone-suspicious-include)\n' for entry in entries
    ]
    unified.write_text("".join(lines))
    # Clang cannot read the header that GCC precompiled.
    flags = re.sub(r" -include \S+| -o .*", "", entries[0]["command"])
    command = f"{flags} -c {shlex.quote(str(unified))}"
    return {"directory": entries[0]["directory"], "command": command, "file": str(unified)}


def entries_to_lint(build: Path) -> list[Entry]:
    """Take each folder of C++ as one source. These come first, since they take longest.

    Of a C file that is compiled many times over, take the first and the last variant that differ.
    """
    folders: dict[str, list[Entry]] = defaultdict(list)
    variants: dict[Path, dict[str, Entry]] = defaultdict(dict)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_relative_to(build):
            continue
        if source.suffix == ".cxx":
            folders[source.parent.name].append(entry)
        elif source.suffix == ".c":
            variants[source][re.sub(r" -o \S+", "", entry["command"])] = entry
    # Clang's analyzer looks into included sources only if the includer's name has these words.
    cxx = [unify(found, build / f"UnifiedSource{name}.cxx") for name, found in folders.items()]
    distinct = [list(found.values()) for found in variants.values()]
    return cxx + [entry for found in distinct for entry in found[:1] + found[1:][-1:]]


def lint(entry: Entry) -> bool:
    """Print the findings for one compile command, and return whether there were none."""
    # Given the whole database, clang-tidy would run every variant of the file.
    with tempfile.TemporaryDirectory() as database:
        Path(database, "compile_commands.json").write_text(json.dumps([entry]))
        extra = [f"--extra-arg={argument}" for argument in CLANG_ARGUMENTS]
        command = ["clang-tidy", "--quiet", "-p", database, *extra, entry["file"]]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, sep="", end="", flush=True)
    return result.returncode == 0


def main() -> int:
    entries = entries_to_lint(Path(sys.argv[1]).resolve())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        clean = sum(pool.map(lint, entries))
    print(f"{clean} of {len(entries)} compile commands are clean")
    return 0 if entries and clean == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
