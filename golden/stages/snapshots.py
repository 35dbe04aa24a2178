"""Gated snapshots: where nothing says what is right, the code's own output is kept as a suggestion."""

import dataclasses
from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from goldguard.core.artifacts import Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.project import Feature
from goldguard.core.secrets import holds_secret
from goldguard.core.supervisor import Supervisor
from goldguard.core.values import spelled
from goldguard.golden.comparison.expectations import check, describe_outcome, expected_by
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.model.goldens import has_golden
from goldguard.golden.model.outputs import REAL_RUNS, SNAPSHOTS, VECTORS, Snapshots, Suggestion, VectorsHeader
from goldguard.golden.model.records import Outcome, Result, Vector, has_value, is_pure, runs_confined
from goldguard.golden.model.targets import Target
from goldguard.golden.results.result import describe_input
from goldguard.golden.runners.batches import Subject, run_vectors
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.stages.suggestions import read_suggestions, write_suggestions
from goldguard.golden.vectors.entries import as_data, can_be_stored
from goldguard.golden.vectors.file import VectorFile, content_id

MAX_CHARACTERS = 100_000
_PENDING = "Nothing says what is right. A person can accept this output as a snapshot: `goldguard approve`."


def awaiting_snapshots(feature: Feature, authored: VectorFile) -> list[Vector]:
    settings = feature.project.settings.stated | authored.file.data.get("settings", {})
    if settings.get("snapshot_mode") != "gated":
        return []
    bare = {name for name, target in authored.targets.items() if not has_golden(feature, target)}
    return [
        vector
        for vector in authored.vectors
        if vector["target"] in bare and is_pure(vector) and not expected_by(vector)
    ]


def suggest_snapshots(workspace: Workspace, targets: Mapping[str, Target], jobs: int) -> None:
    """Run the vectors that await a snapshot once more, and keep each output that came twice."""
    if wanted := set(workspace.read_header(VECTORS)["snapshots"]):
        runs = zip(workspace.read_records(VECTORS), workspace.read_records(REAL_RUNS), strict=True)
        answered = [(vector, first) for vector, first in runs if vector["id"] in wanted and has_value(first)]
        again = run_again(workspace.feature, [vector for vector, _ in answered], targets, jobs)
        found = {
            vector["id"]: _suggestion(vector, targets[vector["target"]], first, second)
            for (vector, first), second in zip(answered, again, strict=True)
        }
        workspace.write(SNAPSHOTS, Snapshots(snapshots=found), workspace.code_hashes())
    write_suggestions(workspace)


def mark_pending(workspace: Workspace, header: VectorsHeader, results: Sequence[Result]) -> None:
    suggestions = read_suggestions(workspace) if header["snapshots"] else {}
    for result in results:
        if result["status"] == "UNCHECKED" and (suggestion := suggestions.get(result["id"])):
            if obstacle := suggestion.get("obstacle"):
                result["reason"] += f" Its output is not offered as a snapshot: {obstacle}."
            else:
                result["status"], result["reason"] = "SNAPSHOT_PENDING", _PENDING


def run_again(
    feature: Feature, vectors: Sequence[Vector], targets: Mapping[str, Target], jobs: int = 0
) -> list[Outcome]:
    is_confined = any(map(runs_confined, vectors))
    with ExitStack() as stack:
        subjects = {
            name: Subject(stack.enter_context(real_runner(feature, targets[name])))
            for name in {vector["target"] for vector in vectors}
        }
        supervisor = (
            ConfinedSupervisor(confinement_of(feature.project), jobs) if is_confined else Supervisor(jobs)
        )
        return list(run_vectors(vectors, subjects, stack.enter_context(supervisor)))


def repeats(suggestion: Suggestion, vector: Vector, target: Target, outcome: Outcome) -> bool:
    tolerance = Tolerance.of(vector.get("tolerance", target.tolerance))
    return check({"output": as_data(suggestion["value"])}, outcome, tolerance).status == "PASS"


def fingerprint(vector: Vector, target: Target) -> str:
    """A digest of what was run. It leaves out the vector's line, which an edit of another may move."""
    return content_id("run", [{**vector, "source": ""}, dataclasses.asdict(target)])


def _suggestion(vector: Vector, target: Target, first: Outcome, second: Outcome) -> Suggestion:
    about = Suggestion(run=fingerprint(vector, target), covers=vector["covers"], input=describe_input(vector))
    if len(spelled(first["value"])) > MAX_CHARACTERS:
        return about | {"obstacle": f"it has over {MAX_CHARACTERS:,} characters"}
    if holds_secret(first["value"]):
        return about | {"obstacle": "it holds a secret, and vectors.yaml is committed"}
    suggestion = about | {"value": first["value"]}
    if not repeats(suggestion, vector, target, second):
        other = second.get("fault") or describe_outcome(second)
        return about | {"obstacle": f"a second run differed ({other})"}
    if not can_be_stored(as_data(first["value"])):
        return about | {"obstacle": "vectors.yaml cannot hold it"}
    return suggestion
