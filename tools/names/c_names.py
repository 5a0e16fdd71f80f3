"""Print what a C program may rely on, one fact a line. It runs in the system's Python, with cffi.

Usage: c_names.py INCLUDE_DIRECTORY LIBRARY
"""

import itertools
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cffi import FFI


def preprocess(header: Path, option: str) -> str:
    """Without the system's headers, whose types cffi knows already."""
    text = re.sub(r"#include .*", "", header.read_text())
    return subprocess.check_output(["cc", "-E", option, "-"], input=text, text=True)


def types(ffi: Any) -> Iterator[str]:
    for name in ffi.list_types()[0]:
        kind = ffi.typeof(name)
        yield f"type {name}: {kind.cname if kind.kind == 'function' else kind.kind}"
        if kind.kind == "enum":
            yield from (f"constant {item} = {value}" for item, value in kind.relements.items())
        elif kind.kind == "struct" and kind.fields:
            for member, field in kind.fields:
                yield f"member {name}.{member}: {field.type.cname} at {field.offset}"
            # Only a struct that is led by its size may grow.
            if kind.fields[0][0] != "size":
                yield f"size {name} = {ffi.sizeof(kind)}"


def functions(ffi: Any, library: Any) -> Iterator[str]:
    """Those that are both declared and exported."""
    for name in dir(library):
        if callable(function := getattr(library, name, None)):
            yield f"function {name}: {ffi.typeof(function).cname.replace('(*)', ' ', 1)}"


def macros_and_inlines(header: Path) -> Iterator[str]:
    # A limit may be raised, so a macro's value is not kept.
    for name in re.findall(r"#define (MPM_\w+)", preprocess(header, "-dM")):
        yield f"macro {name}"
    for name, parameters in re.findall(r"inline \w+ (\w+)\((.*?)\)", header.read_text(), re.DOTALL):
        # Those with this prefix are the workings of the header for MPI.
        if not name.startswith("mpm_mpi_"):
            kinds = (" ".join(parameter.split()[:-1]) for parameter in parameters.split(","))
            yield f"inline {name} in {header.name}: ({', '.join(kinds)})"


def strings(ffi: Any, library: Any) -> Iterator[str]:
    """The names that a program passes, or is given, as text."""
    for n in itertools.takewhile(library.mpm_field_name, itertools.count()):
        name = ffi.string(library.mpm_field_name(n)).decode()
        yield f"field {n}: {name}[{library.mpm_field_components(n)}]"
    for material in itertools.takewhile(bool, map(library.mpm_material_name, itertools.count())):
        for n in itertools.count():
            parameter = library.mpm_material_parameter(material, n)
            if not parameter.name:
                break
            name = b".".join(map(ffi.string, (material, parameter.name))).decode()
            yield f"parameter {name} = {parameter.value!r}"


def main(include: Path, library_file: Path) -> None:
    ffi = FFI()
    ffi.cdef(preprocess(include / "parampm.h", "-P"))
    library = ffi.dlopen(str(library_file))
    dynamic = subprocess.check_output(["readelf", "--dynamic", library_file], text=True)
    facts = [f"soname {name}" for name in re.findall(r"\(SONAME\).*\[(.*)\]", dynamic)]
    facts += [*types(ffi), *functions(ffi, library), *strings(ffi, library)]
    for header in include.glob("*.h"):
        facts += macros_and_inlines(header)
    print(*facts, sep="\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
