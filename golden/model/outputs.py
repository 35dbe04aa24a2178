"""The artifacts of the oracle: what each holds, and which stage writes it."""

from typing import Any, NotRequired, TypedDict

from goldguard.core.artifacts import Artifact, Hashes, JsonFile, JsonLines
from goldguard.core.values import Json
from goldguard.golden.model.records import (
    DismissedLiteral,
    Drift,
    GenerationSummary,
    Outcome,
    Result,
    StoredCriterion,
    Vector,
)
from goldguard.golden.steps.actions import Step

# The fields of a dataclass, which only its constructor reads.
Fields = dict[str, Any]


class _Stamped(TypedDict, total=False):
    inputs: Hashes  # The workspace adds this as it writes.


class Criteria(TypedDict):
    """The spec's path, and its criteria."""

    spec: str
    criteria: list[StoredCriterion]


class VectorsHeader(_Stamped):
    """The result of `extract`: how many vectors there are, and how they came about."""

    feature: str
    count: int
    sandboxed: int
    made_up: int
    drafts: int
    deferred: int
    snapshots: list[str]
    dismissed: list[DismissedLiteral]
    selection: Fields | None
    targets: list[Fields]
    fuzz: int | None
    seeds: list[int]
    generated: dict[str, GenerationSummary]


class PreparedFixtures(_Stamped):
    """The result of `sandbox-up`: each fixture, and what its folder held."""

    fixtures: dict[str, Fields]
    contents: dict[str, dict[str, str]]


class RunsHeader(_Stamped):
    """The mechanism that confined one side's runs, if any did."""

    confinement: str | None


class ShardHeader(TypedDict):
    """The options and the source files that a shard was run with."""

    fuzz: int | None
    seeds: list[int]
    listing: str


class Outcomes(TypedDict):
    """Both sides' runs of one vector."""

    golden: Outcome
    real: Outcome


class Counterexample(Result, Outcomes):
    """The result of a shrunk input, with its vector and its runs."""

    vector: Vector
    steps: NotRequired[list[Step]]


class Suggestion(TypedDict):
    """An output of the code as a snapshot: its `value`, or else the `obstacle` to offering it."""

    run: str
    covers: list[str]
    input: str
    value: NotRequired[Json]
    obstacle: NotRequired[str]


class Snapshots(_Stamped):
    """The suggestions, by vector id."""

    snapshots: dict[str, Suggestion]


class SkippedGolden(TypedDict):
    """A model's golden that was not written, and why."""

    problems: list[str]
    code: str


CRITERIA = JsonFile[Criteria]("criteria.json", "extract")
VECTORS = JsonLines[VectorsHeader, Vector]("vectors.jsonl", "extract", is_exact=True)
VECTOR_LIST = Artifact("test-vectors.md", "extract")
SANDBOXES = JsonFile[PreparedFixtures]("sandbox/fixtures.json", "sandbox-up", is_exact=True)
Runs = JsonLines[RunsHeader, Outcome]
GOLDEN_RUNS = Runs("golden.jsonl", "run-golden", is_exact=True)
REAL_RUNS = Runs("real.jsonl", "run-real", is_exact=True)
OUTCOMES = JsonLines[ShardHeader, Outcomes]("outcomes.jsonl", "drift")  # Only ever in shards.
DRIFT = JsonFile[Drift]("drift.json", "compare")
DRIFT_REPORT = Artifact("drift-report.md", "compare")
COUNTEREXAMPLES = JsonLines[dict[str, int], Counterexample]("counterexamples.jsonl", "shrink")
SNAPSHOTS = JsonFile[Snapshots]("snapshots.json", "run-real")
SKIPPED_GOLDENS = JsonFile[dict[str, dict[str, SkippedGolden]]]("auto-golden.json", "auto-golden")
SUGGESTIONS = Artifact("suggestions.md", "run-real")
OFFERED_DRAFTS = JsonFile[dict[str, list[str]]]("scaffold.json", "scaffold")
