"""Print what a script or a state file may rely on, one fact a line.

Usage: pvpython --dr plugin_names.py PLUGIN
"""

import sys
from collections.abc import Iterator
from typing import Any

from paraview import servermanager, simple


def definitions() -> set[tuple[str, str]]:
    entries = servermanager.ProxyManager().NewDefinitionIterator()
    return {(entry["group"], entry["key"]) for entry in entries}


def describe_values(held: Any) -> str:
    """Their type and number, and the default, which a trace leaves unsaid."""
    kinds = [kind for kind in ("Int", "Double", "String") if held.IsA(f"vtkSM{kind}VectorProperty")]
    if not kinds:
        return ""
    if held.GetRepeatable() or held.GetInformationOnly():
        return f": {kinds[0]}[]"
    values = [held.GetElement(n) for n in range(held.GetNumberOfElements())]
    return f": {kinds[0]}[{len(values)}] = {values}"


def describe_property(proxy: Any, key: str) -> Iterator[str]:
    """A state file names it by its key, and a script by its label."""
    held = proxy.GetProperty(key)
    if held.GetIsInternal():
        return
    yield f"labelled {held.GetXMLLabel()}{describe_values(held)}"
    if entries := held.FindDomain("vtkSMEnumerationDomain"):
        for n in range(entries.GetNumberOfEntries()):
            yield f"takes {entries.GetEntryText(n)} as {entries.GetEntryValue(n)}"
    if choices := held.FindDomain("vtkSMProxyListDomain"):
        for n in range(choices.GetNumberOfProxyTypes()):
            yield f"takes {choices.GetProxyName(n)}"


def describe_proxy(group: str, name: str) -> Iterator[str]:
    proxy = servermanager.ProxyManager().NewProxy(group, name)
    yield f"proxy {group}/{name} labelled {proxy.GetXMLLabel()}"
    properties = proxy.NewPropertyIterator()
    properties.UnRegister(None)
    while not properties.IsAtEnd():
        key = properties.GetKey()
        yield from (f"property {name}.{key} {fact}" for fact in describe_property(proxy, key))
        properties.Next()


def describe_outputs(source: Any) -> Iterator[str]:
    """What a run really gives."""
    source.UpdatePipeline(source.TimestepValues[1])
    for port in range(source.GetNumberOfOutputPorts()):
        data = source.GetClientSideObject().GetOutputDataObject(port)
        owner = f"{source.GetXMLName()}[{port}]"
        yield f"port {owner} named {source.GetOutputPortName(port)} gives {data.GetClassName()}"
        for kind, number in {"point": data.POINT, "cell": data.CELL, "row": data.ROW}.items():
            yield from describe_arrays(data.GetAttributes(number), f"{owner} {kind}")
        yield from describe_arrays(data.GetFieldData(), f"{owner} field")


def describe_arrays(arrays: Any, owner: str) -> Iterator[str]:
    for n in range(arrays.GetNumberOfArrays() if arrays else 0):
        array = arrays.GetAbstractArray(n)
        yield f"array {owner} {array.GetName()}[{array.GetNumberOfComponents()}]"


def runs() -> list[Any]:
    """Between them, these materials have every array."""
    parts = [
        simple.MPMBody(Input=simple.Box(Center=[x, 0, 0]), Material=material)
        for x, material in ((0, "Concrete"), (2, "Johnson-Cook"))
    ]
    parts.append(simple.MPMCollider(Input=simple.Box(Center=[1, 2, 0]), Name="Lid"))
    solver = simple.MPMSolver(Input=parts, CellSize=0.25, Duration=1e-3)
    return [simple.MPMSimulation(), solver]


def main(plugin: str) -> None:
    before = definitions()
    simple.LoadPlugin(plugin)
    facts: list[str] = []
    for group, name in definitions() - before:
        if group != "mpm_internal":
            facts += describe_proxy(group, name)
    for source in runs():
        facts += (f"{fact} by default" for fact in describe_outputs(source) if " point " in fact)
        source.OutputArrays = source.OutputArrays.Available
        facts += describe_outputs(source)
    print(*facts, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
