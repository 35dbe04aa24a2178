"""The project's files that a golden depends on. Whoever could change them could change what is right."""

from collections.abc import Collection
from dataclasses import dataclass

from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.project import Feature
from goldguard.guard.dependencies.expectations import find_expectations
from goldguard.guard.languages.registry import KNOWN_SUFFIXES, LANGUAGES
from goldguard.guard.oracle import VectorInfo
from goldguard.guard.source.disk import Disk, ancestors, folder_of
from goldguard.guard.suites.support import dependencies, is_test_side


@dataclass(frozen=True)
class GoldenNeeds:
    """The files of a golden, and the patterns where none may appear.

    `shared` are those that the code under test depends on too.
    """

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
    sources = {name: None for name in sorted(files) if name.endswith(KNOWN_SUFFIXES)}
    data = find_expectations(feature.project, disk, sources, lambda _: False, all_reads=True)
    patterns = set(data.patterns)
    for language in LANGUAGES:
        own, started = (
            [name for name in names if name.endswith(language.suffixes)] for names in (files, programs)
        )
        patterns.update(language.shadowing_paths(disk, own, started))
    return GoldenNeeds(files | data.inputs, shared & files, patterns)
