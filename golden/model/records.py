"""What passes between the stages. These are plain JSON, in which an absent key differs from null."""

from typing import Any, Literal, NotRequired, TypedDict

from goldguard.core.values import Json
from goldguard.golden.steps.actions import Step

Status = Literal["PASS", "FAIL", "ERROR", "UNSUPPORTED", "SNAPSHOT_PENDING", "UNCHECKED"]
Tree = dict[str, "FileEntry"]
Row = dict[str, Json]
Tables = dict[str, list[Row]]

EXPECTATIONS = ("output", "raises", "exit", "stdout", "stderr")
INPUT_PLACEHOLDER = "{input}"
ID_PREFIX = "gen-"


class Vector(TypedDict):
    """One input to a target, and what is expected of it. A scenario has `steps` in their place."""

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
    steps: NotRequired[list[Step]]
    database: NotRequired[str]  # That of its target.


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
    seeded_tables: dict[str, str]  # A summary of each, for a target's own database.
    unreadable_database: str
    calls: list[Call]
    complaints: list[str]


class Disagreement(TypedDict):
    """The step at which a model expects something else than a scenario does."""

    step: int
    answer: Step


class Outcome(TypedDict, total=False):
    """One run of one vector, or one step. It has no key but `id` if there was nothing to run."""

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
    is_setup: bool  # It was the target's setup_cmd that failed.
    unsupported: str
    state: State
    isolation: str  # What kept a sandboxed run from the network.
    refused: list[str]  # What confinement kept its process from.
    kept: str  # The sandbox's folder, if it was not removed.
    replies: list["Outcome"]  # Of a scenario: one for each step that it got to.
    left_out: bool  # A generated step that was not sent.
    request: str
    status: int
    headers: dict[str, str]
    is_json: bool
    breaches: list["Difference"]  # Of the contract.
    disagreement: Disagreement
    unanswered: list[int]  # The steps of which a model said nothing.


class Difference(TypedDict):
    """One place where a value is not as expected. Both sides are spelled for people, and clipped."""

    path: str
    expected: str
    actual: str


class Exchange(TypedDict):
    """One step of a scenario as it was sent, and what came back."""

    step: int
    sent: str
    reply: str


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
    exchange: NotRequired[list[Exchange]]  # A scenario's last steps, up to the failure.
    failed_step: NotRequired[int]  # From 1.
    operation: NotRequired[str]  # That of a generated scenario's failing step.
    is_shrunk: NotRequired[bool]
    like: NotRequired[list[str]]  # The authored scenarios that use that operation.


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
    scenarios: int
    steps: int
    operations: dict[str, list[str]]  # The authored scenarios that use each.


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
    """True for a vector that needs no sandbox."""
    has_effects = vector.keys() & {"fixture", "steps", "database"} or vector.get("side_effects")
    return not has_effects and vector.get("cwd") != "sandbox"


def runs_confined(vector: Vector) -> bool:
    """True for a generated input, also one that the user has kept, and for a vector with state.

    Any other sandbox has its own isolation.
    """
    if vector["origin"] == "generated" or "steps" in vector or "database" in vector:
        return True
    return vector.get("confined", False) and is_pure(vector)


def has_state_checked(vector: Vector) -> bool:
    """False for a scenario that says nothing of what it leaves."""
    return "steps" not in vector or bool(vector.keys() & {"fixture", "absent", "side_effects"})


def has_failed(outcome: Outcome) -> bool:
    return "raised" in outcome or outcome.get("exit", 0) != 0


def has_value(outcome: Outcome) -> bool:
    """True for a run that answered. A program that fails has printed a value too."""
    return "value" in outcome and not has_failed(outcome)
