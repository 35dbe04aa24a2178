"""The types of the results: of one mutant, and of the stage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from goldguard.guard.mutation.mutant import Mutant

Status = Literal[
    "killed",
    "survived",
    "not_covered",
    "timed_out",
    "out_of_memory",
    "invalid",
    "waived",
    "not_run",
    "untried",
]

KILLED: Status = "killed"
SURVIVED: Status = "survived"
NOT_COVERED: Status = "not_covered"
TIMED_OUT: Status = "timed_out"
OUT_OF_MEMORY: Status = "out_of_memory"
INVALID: Status = "invalid"  # It does not compile.
WAIVED: Status = "waived"
NOT_RUN: Status = "not_run"  # Its package's time was up.
UNTRIED: Status = "untried"  # The budget was spent.

UNNOTICED = (SURVIVED, NOT_COVERED)
UNFINISHED = (NOT_RUN, UNTRIED)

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
    function: NotRequired[str]  # The name of the one that it empties.


def finding_of(mutant: Mutant, tool: str, outcome: Outcome, criteria: Iterable[str]) -> Finding:
    return Finding(
        id=mutant.id,
        tool=tool,
        file=mutant.file,
        line=mutant.line,
        diff=mutant.diff,
        status=outcome.status,
        by=outcome.by,
        criteria=sorted(criteria),
    )


class Findings(TypedDict):
    """What one tool or shard found, or several."""

    mutants: list[Finding]
    emptied: list[Finding]
    # For each criterion that reaches an emptied function, whether its checks pass on all those it reaches.
    # None where it is not known which criteria reach them.
    misses_all: dict[str, bool] | None
    notes: list[str]
    is_whole: bool  # The budget cut nothing short.


def joined(parts: Sequence[Findings]) -> Findings:
    known = [part["misses_all"] for part in parts if part["misses_all"] is not None]
    misses_all = {name: all(one.get(name, True) for one in known) for part in known for name in part}
    return Findings(
        mutants=[mutant for part in parts for mutant in part["mutants"]],
        emptied=[function for part in parts for function in part["emptied"]],
        misses_all=misses_all if len(known) == len(parts) else None,
        notes=list(dict.fromkeys(note for part in parts for note in part["notes"])),
        is_whole=all(part["is_whole"] for part in parts),
    )


class RawResult(Findings):
    """What the tools found, before it is scored."""

    is_counted: bool  # False if the budget was spent before a tool had made its mutants.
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
    tried: int
    counts: dict[Status, int]
    criteria: dict[str, CriterionTally]
    mutants: list[Finding]


class MutationResult(Score):
    """The content of `mutation.json`."""

    feature: str
    verdict: Verdict
    inconclusive: bool  # A tool took the code, and yet there is no score.
    min_score: float | None
    budget: float | None  # In seconds, where one applied.
    total: int | None  # Of the mutants, tried or not. None if the budget ended before all were made.
    emptied: list[Finding]
    notice_nothing: list[str]  # The criteria whose checks pass on each emptied function that they run.
    landed: bool  # The feature is in the base already, so no minimum holds it back.
    since: str | None
    tests: Literal["locked", "all"]
    tools: list[str]
    confinement: str
    skipped: dict[str, str]
    notes: list[str]


class Inconclusive(Exception):
    """An error that leaves the run without a score. The message says why."""
