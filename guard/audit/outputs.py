"""The artifact of `audit`."""

from typing import Literal, TypedDict

from goldguard.core.artifacts import JsonFile

AuditVerdict = Literal["OK", "FAILING", "LINKED", "UNCHECKED"]
State = Literal["locked", "lock lost", "built", "not built", "retired"]


class AuditedCriterion(TypedDict):
    """A criterion with the ids of its tests. `outcomes` says why one of those failed, or gave no result."""

    id: str
    kind: str
    story: str
    priority: int
    line: int
    text: str
    verdict: AuditVerdict
    evidence: list[str]
    outcomes: dict[str, str]
    suggested: list[str]
    excuse: str  # Why it needs no check, if it was waived or struck through.


class MissingFile(TypedDict):
    """A file that a ticked task names, and that is not there."""

    task: str
    line: int
    path: str


class Audit(TypedDict):
    """The content of `audit.json`. `problems` are what could not be read or run."""

    feature: str
    selector: str
    spec: str
    tasks: str
    state: State
    criteria: list[AuditedCriterion]
    missing_files: list[MissingFile]
    problems: list[str]
    notes: list[str]
    code: str  # One digest of all code, since the digest of each file for each feature would not scale.


AUDIT = JsonFile[Audit]("audit.json", "audit")
