"""The JSON that `mutmut_worker` and the injected pytest plugin send to goldguard."""

from typing import Literal, TypedDict


class Function(TypedDict):
    """A function that lies in no other. `line` is that of its first decorator, as in its code object."""

    name: str
    line: int
    body: tuple[int, int]  # Its first and last line.
    probes: list[int]
    probed_lines: list[int]  # For each probe, where its statement starts.


class Place(TypedDict):
    """Where a mutant is: the index of its function, and the probe of its statement. A signature has none."""

    function: int
    probe: int | None


class PlacedEdit(Place):
    """A mutant. `edit` is its start, end and new text."""

    edit: tuple[int, int, str]


class ExaminedFile(TypedDict):
    """mutmut's answer for one file. `probed` is its text with the probes."""

    probed: str
    functions: list[Function]
    mutants: list[PlacedEdit]


class Message(TypedDict, total=False):
    """One line from the pytest plugin."""

    tests: list[str]  # First of all: what it has collected, with `errors` and `hits`.
    errors: list[str]
    hits: list[int]  # The probes that ran.
    test: str  # This test starts.
    outcome: Literal["passed", "failed", "skipped"]  # It has ended, with `hits`, `seconds` and `message`.
    seconds: float
    message: str
    unswapped: bool  # The function's code could not be replaced.
    out_of_time: bool  # The remaining tests are left out.
    status: int  # The job is over, and this is its wait status.
