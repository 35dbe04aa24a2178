"""What passes between the stages. These are plain JSON, in which an absent key differs from null."""

from typing import Any, Literal, NotRequired, TypedDict

from goldguard.core.values import Json

Status = Literal["PASS", "FAIL", "ERROR", "UNSUPPORTED", "SNAPSHOT_PENDING", "UNCHECKED"]
Tree = dict[str, "FileEntry"]
Row = dict[str, Json]
Tables = dict[str, list[Row]]

EXPECTATIONS = ("output", "raises", "exit", "stdout", "stderr")


class Vector(TypedDict):
    """One input to a target, and what is expected of it."""

    id: str
    target: str
    origin: Literal["literal", "authored", "generated"]
    covers: list[str]
    source: NotRequired[str]
    input: NotRequired[Json]
    args: NotRequired[list[str]]
    stdin: NotRequired[str]
    output: NotRequired[Json]
    raises: NotRequired[str]
    exit: NotRequired[int]
    stdout: NotRequired[Json]
    stderr: NotRequired[Json]
    tolerance: NotRequired[Any]
    fixture: NotRequired[str]
    ignore: NotRequired[list[str]]
    absent: NotRequired[list[str]]
    cwd: NotRequired[str]
    side_effects: NotRequired[list[str]]
    snapshot: NotRequired[bool]
    confined: NotRequired[bool]
    seed: NotRequired[int]  # From which the golden's own `generate` made the input.


class Raised(TypedDict):
    """An exception. `types` is its class, then those it derives from."""

    types: list[str]
    message: str


class FileEntry(TypedDict, total=False):
    """One path in a sandbox or a fixture."""

    kind: Literal["file", "folder", "link", "unread"]
    size: int
    sha256: str
    text: str
    matcher: Json  # What an expected file says, if that is JSON with a matcher in it.
    target: str
    why: str  # Why it is unread.
    holds_skipped: bool


class Call(TypedDict):
    """One HTTP request that a sandboxed run made. `path` includes the query."""

    method: str
    scheme: str
    host: str
    path: str
    headers: dict[str, str]
    body: str
    routed: bool


class State(TypedDict, total=False):
    """What a run left in its sandbox. `complaints` say what could not be captured."""

    files: Tree
    tables: Tables
    unreadable_database: str
    calls: list[Call]
    complaints: list[str]


class Outcome(TypedDict, total=False):
    """One run of one vector. It has no key but `id` if there was nothing to run."""

    id: str
    value: Json
    printed: bool  # The value was read from stdout, and not returned by a function.
    raised: Raised
    exit: int
    stdout: str
    stderr: str
    fault: str  # Why there is no answer: a limit, a crash, code that does not load.
    limit: str  # Which limit it was: timeout, memory or output.
    not_run: bool
    unloaded: bool  # The fault came before the code was reached.
    unsupported: str
    state: State
    isolation: str  # What kept a sandboxed run from the network.
    refused: list[str]  # What confinement kept its process from.
    kept: str  # The sandbox's folder, if it was not removed.


class Difference(TypedDict):
    """One place where a value is not as expected. Both sides are spelled for people, and clipped."""

    path: str
    expected: str
    actual: str


class Result(TypedDict):
    """The judgement of one vector. The optional keys explain one that did not pass."""

    id: str
    target: str
    origin: str
    covers: list[str]
    status: Status
    drift: float
    match: str
    source: NotRequired[str]
    snapshot: NotRequired[bool]  # Its expected value is an approved output of the code.
    reason: NotRequired[str]
    broken: NotRequired[str]  # Why it failed, if that was not the answer of the code under test.
    input: NotRequired[str]
    expected: NotRequired[str]
    actual: NotRequired[str]
    differences: NotRequired[list[Difference]]
    stderr: NotRequired[str]
    rerun: NotRequired[str]
    kind: NotRequired[str]  # Generated inputs that fail in the same way share it.
    alike: NotRequired[int]  # How many of them a counterexample stands for.
    pin: NotRequired[str]  # A counterexample as an entry for vectors.yaml.
    isolation: NotRequired[str]
    kept: NotRequired[list[str]]


class Coverage(TypedDict):
    """How many of a Python golden's branches the generated inputs reach."""

    branches: int
    reached: int
    missed_lines: list[int]


class GenerationSummary(TypedDict):
    """How the generated inputs of one target came about."""

    kept: int
    discarded: int
    discards: dict[str, int]  # By reason.
    coverage: Coverage | None
    cut_short: bool
    skipped: str  # Why the target takes no generated inputs. That is no failure.
    shortfall: str  # Why there are too few. That is one.


class StoredCriterion(TypedDict):
    """A criterion of the spec, as artifacts hold it."""

    id: str
    kind: str
    line: int
    end_line: int
    text: str
    story: str
    struck: bool
    priority: int


class DismissedLiteral(TypedDict):
    """An example in the spec that vectors.yaml says not to run."""

    id: str
    source: str
    reason: str


class Drift(TypedDict):
    """The content of `drift.json`: every vector's result, and the verdict over them."""

    feature: str
    verdict: Literal["PASS", "FAIL"]
    score: float
    counts: dict[Status, int]
    drafts: int
    deferred: int
    model_written: list[str]
    dismissed: list[DismissedLiteral]
    partial: bool
    isolation: list[str]
    confinement: str | None
    spec: str
    criteria: list[StoredCriterion]
    uncovered: list[str]
    report: str
    seeds: list[int]
    generated: dict[str, GenerationSummary]  # By target.
    counterexamples: list[Result]
    vectors: list[Result]
    listing: str
    inputs: dict[str, str | None]


def is_pure(vector: Vector) -> bool:
    return "fixture" not in vector and not vector.get("side_effects") and vector.get("cwd") != "sandbox"


def is_made_up(vector: Vector) -> bool:
    """True for a generated input, also one that the user has kept. A sandbox has its own isolation."""
    return vector["origin"] == "generated" or (vector.get("confined", False) and is_pure(vector))


def has_failed(outcome: Outcome) -> bool:
    return "raised" in outcome or outcome.get("exit", 0) != 0


def has_value(outcome: Outcome) -> bool:
    """True for a run that answered. A program that fails has printed a value too."""
    return "value" in outcome and not has_failed(outcome)
