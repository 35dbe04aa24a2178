"""What can become of a mutant."""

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


@dataclass(frozen=True)
class Outcome:
    """`by` is the test or vector that failed, or hit the limit."""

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


class Inconclusive(Exception):
    """No score can be given. The message says why."""
