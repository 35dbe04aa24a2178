"""The oracle as the lock sees it: this module is a `guard.oracle.Oracle`.

It imports the oracle when called, because checking an untouched lock needs none of it.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from goldguard.core.artifacts import Workspace, artifacts_folder
from goldguard.core.project import Feature
from goldguard.guard.oracle import Trial, VectorInfo

if TYPE_CHECKING:
    from goldguard.golden.model.records import Result
    from goldguard.guard.mutation.tool import Vectors

_PRINTED_ERROR = re.compile(r"^(?:panic|[\w.]*(?:Error|Exception))\b.*", re.MULTILINE)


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


def settings(feature: Feature) -> Mapping[str, Any]:
    from goldguard.golden.vectors.file import feature_settings

    return feature_settings(feature)


def mutant_vectors(workspace: Workspace, cleanup: ExitStack) -> "Vectors":
    from goldguard.bridge.mutant_vectors import FeatureVectors

    return FeatureVectors(workspace, cleanup)


def trials(feature: Feature, env: Mapping[str, str]) -> dict[str, Trial]:
    from goldguard.golden.drift import measure_drift

    workspace = Workspace(feature, artifacts_folder(feature.root) / feature.name / "proof")
    with _environment(env):
        results = measure_drift(workspace, fuzz=0)["vectors"]
        return {result["id"]: _trial(result, feature) for result in results}


def _trial(result: "Result", feature: Feature) -> Trial:
    from goldguard.guard.suites.causes import Causes, Failure, kind_of, missing_service

    if result["status"] == "PASS":
        return Trial("passed")
    if result["status"] not in ("FAIL", "ERROR") or result.get("broken"):
        return Trial("broken", result.get("broken") or result["reason"])
    actual, stderr = result["actual"], result["stderr"]
    raised = actual.removeprefix("raised ") if actual.startswith("raised ") else ""
    if not (raised or actual.startswith("exited with") or result["status"] == "ERROR"):
        return Trial("failed", f"a wrong result from {result['target']}")
    printed = _PRINTED_ERROR.findall(stderr)
    error = raised or "".join(printed[-1:])
    lacking = missing_service(f"{error}\n{stderr}" if not printed else "\n".join([raised, *printed]))
    if actual == "exited with status 127" and re.search(r": [^/\s]+: (?:command )?not found", stderr):
        lacking = "a program that it runs is not installed"
    if lacking:
        return Trial("broken", f"{lacking} ({error or actual})")
    failure = Failure(error or stderr.strip().rpartition("\n")[2], raised.partition(":")[0], trace=stderr)
    kind = kind_of(failure, actual if re.fullmatch(r"exited with status \d+", actual) else "no answer")
    place = Causes(feature.project).place_of(failure)
    return Trial("failed", f"{kind} at {place}" if place else f"{kind} in {result['target']}")


@contextmanager
def _environment(env: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(env)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
