"""The project's files that a golden depends on. Whoever could change them could change what is right."""

import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from goldguard.core.project import Feature
from goldguard.core.tree import NOT_SOURCE
from goldguard.guard.harness import python_imports
from goldguard.guard.lock.expectations import find_expectations
from goldguard.guard.oracle import VectorInfo
from goldguard.guard.source.brackets import nested_file
from goldguard.guard.source.disk import Disk, ancestors, folder_of, joined
from goldguard.guard.suites.support import CODE, dependencies, is_test_side

_MODULE = re.compile(r"(?m)^[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+import\b|import[ \t]+([^\n#;]+))")


@dataclass(frozen=True)
class GoldenNeeds:
    """`shared` are the files that the code under test depends on too."""

    files: set[str]
    shared: set[str]
    patterns: set[str]


def golden_needs(
    feature: Feature, disk: Disk, locked: Collection[str], vectors: Collection[VectorInfo]
) -> GoldenNeeds:
    modules = {
        name for name in locked if name.endswith(".py") and (feature.root / name).parent == feature.goldens
    }
    named = (name for vector in vectors for name in vector.golden_programs)
    programs = {name for name in named if NOT_SOURCE.isdisjoint(name.split("/"))}
    files = dependencies(disk, modules | programs)
    judged = dependencies(disk, [name for vector in vectors for name in vector.programs])
    shared = {name for name in files & judged if not is_test_side(feature.project, name)} - modules
    # A package that holds both the old code and the new is no dependency in itself.
    files -= {
        name
        for name in shared
        if name.endswith("/__init__.py")
        and any(folder_of(name) in ancestors(other) for other in files - {name})
    }
    sources = {name: nested_file(disk, name) for name in sorted(files) if name.endswith(CODE)}
    data = find_expectations(feature.project, disk, sources, lambda _: False, all_reads=True)
    starts = {"", *(folder_of(name) for name in programs if name.endswith(".py"))}
    return GoldenNeeds(
        files | data.inputs, shared & files, data.patterns | set(_stand_ins(disk, files, starts))
    )


def _stand_ins(disk: Disk, files: Collection[str], starts: Collection[str]) -> Iterator[str]:
    """Where a new file would be loaded with these, or in place of one. Python looks in `starts`."""
    for path in files:
        if path.endswith(".go"):
            yield joined(folder_of(path), "*.go")
        statements = _MODULE.findall(disk.text(path)) if path.endswith(".py") else []
        modules = {
            part.split()[0] for pair in statements for part in "".join(pair).split(",") if part.strip()
        }
        for module in modules - {"__future__", *sys.builtin_module_names}:
            for start in starts:
                place = joined(start, module.partition(".")[0])
                if not (disk.is_folder(place) and python_imports.module_files(disk, start, module)):
                    yield from (f"{place}.py", f"{place}/__init__.py")
