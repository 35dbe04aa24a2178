"""The types of the results: of one mutant, and of the stage."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

Status = Literal[
    "killed", "survived", "not_covered", "timed_out", "out_of_memory", "invalid", "waived", "not_run"
]

KILLED: Status = "killed"
SURVIVED: Status = "survived"
NOT_COVERED: Status = "not_covered"
TIMED_OUT: Status = "timed_out"
OUT_OF_MEMORY: Status = "out_of_memory"
INVALID: Status = "invalid"  # It does not compile.
WAIVED: Status = "waived"
NOT_RUN: Status = "not_run"  # Its package's time was up.

UNNOTICED = (SURVIVED, NOT_COVERED)

Verdict = Literal["PASS", "FAIL", "NOT_RUN"]


@dataclass(frozen=True)
class Outcome:
    """What became of a mutant. `by` is the test or vector that failed, or hit the limit."""

    status: Status
    by: str = ""


class Finding(TypedDict):
    """A mutant in `mutation.json`. `criteria` are those whose tests or vectors ran its code."""

    id: str
    tool: str
    file: str
    line: int
    diff: str
    status: Status
    by: str
    criteria: list[str]
    vector: NotRequired[str]  # An entry for vectors.yaml that would kill it.
    waiver: NotRequired[str]


class RawResult(TypedDict):
    """What the tools found, before it is scored."""

    mutants: list[Finding]
    skipped: dict[str, str]  # By file, why no tool took it.
    failures: list[str]  # Any of these keeps the run from having a score.
    tools: list[str]
    confinement: str


class ShardResult(TypedDict):
    """One part of a run, which has no score and no verdict. `extent` is a digest of the run's scope."""

    feature: str
    shard: str
    extent: str
    result: RawResult


class CriterionTally(TypedDict):
    """The counts of the mutants in the code that a criterion's checks run, whichever check killed them."""

    killed: int
    survived: int


class Score(TypedDict):
    """The share of the mutants that were killed. Where there is no `score`, `reason` says why."""

    score: float | None
    reason: str
    counts: dict[Status, int]
    criteria: dict[str, CriterionTally]
    mutants: list[Finding]


class MutationResult(Score):
    """The content of `mutation.json`."""

    feature: str
    verdict: Verdict
    inconclusive: bool  # A tool took the code, and yet there is no score.
    min_score: float | None
    landed: bool  # The feature is in the base already, so no minimum holds it back.
    since: str | None
    tests: Literal["locked", "all"]
    tools: list[str]
    confinement: str
    skipped: dict[str, str]
    notes: list[str]


class Inconclusive(Exception):
    """An error that leaves the run without a score. The message says why."""
