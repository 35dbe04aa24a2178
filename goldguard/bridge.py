"""The oracle as the lock sees it: this module is a `guard.oracle.Oracle`.

It imports the oracle when called, because checking an untouched lock needs none of it.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from goldguard.core.artifacts import Record, Workspace, artifacts_folder
from goldguard.core.project import Feature
from goldguard.guard.oracle import Trial, VectorInfo


def vectors(feature: Feature) -> dict[str, VectorInfo]:
    from goldguard.golden.runners.choice import named_files
    from goldguard.golden.stages.extract import read_sources

    sources = read_sources(feature)
    programs = {name: named_files(feature.root, target) for name, target in sources.authored.targets.items()}
    return {
        vector["id"]: VectorInfo(
            vector["covers"], vector["target"], vector["origin"] == "literal", *programs[vector["target"]]
        )
        for vector in sources.vectors
    }


def trials(feature: Feature, env: Mapping[str, str]) -> dict[str, Trial]:
    from goldguard.golden.drift import measure_drift

    workspace = Workspace(feature, artifacts_folder(feature.root) / feature.name / "proof")
    with _environment(env):
        return {result["id"]: _trial(result) for result in measure_drift(workspace, fuzz=0)["vectors"]}


def _trial(result: Record) -> Trial:
    if result["status"] == "PASS":
        return Trial("passed")
    if result["status"] not in ("FAIL", "ERROR") or result.get("broken"):
        return Trial("broken", result.get("broken") or result["reason"])
    return Trial("failed", result["reason"] or f"expected {result['expected']}, got {result['actual']}")


@contextmanager
def _environment(env: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(env)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
