"""What a kind of side effect must do to be held in a sandbox. `registry.py` lists the kinds."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol

from goldguard.golden.comparison.values import Finding, Tolerance
from goldguard.golden.model.records import Difference, State, Vector
from goldguard.golden.sandbox.database.copies import Copy
from goldguard.golden.sandbox.network import Network

STAYS_INSIDE = "A fixture must hold all that it uses: put a copy there."
UNSTATED = "unstated_effect"


@dataclass
class Sandbox:
    """What one run gets. `cleanup` is closed after that run.

    `shared(make)` gives what all runs share, such as a server. `make` is called once, with a stack that
    is closed when the runner stops.
    """

    folder: Path
    env: dict[str, str]
    network: Network
    cleanup: ExitStack
    shared: Callable[[Callable[[ExitStack], Any]], Any]
    state: State = field(default_factory=State)
    database: Copy | None = None  # That of a target with `database`.


class Kind(Protocol):
    """One kind of side effect in one fixture. It is a dataclass, whose fields `fixtures.json` stores."""

    name: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]]
    entries: ClassVar[tuple[str, ...]]  # The names that it reads in a fixture's folder.
    skeleton: ClassVar[dict[str, str]]  # The files that `scaffold` writes for it.
    listens: ClassVar[bool] = False  # Whether it serves on the sandbox's port.

    def prepare(self, entries: Mapping[str, Path], template: Path) -> None:
        """Check the fixture's entries, fill in the fields, and put into `template` what each run copies."""

    def start(self, sandbox: Sandbox) -> None:
        """Set up what one run uses, and add the variables that lead to it."""

    def capture(self, sandbox: Sandbox, vector: Vector) -> None:
        """Add what the run left to the sandbox's state."""

    def compare(self, vector: Vector, state: State, golden: State, tolerance: Tolerance) -> Iterator[Finding]:
        """How this kind's part of a state compares with the fixture, or else with what the golden left."""

    def contradiction(self, vector: Vector) -> str:
        """Why the vector and the fixture cannot both be right; empty if they can."""
        return ""


def unstated(reason: str, differences: list[Difference]) -> list[Finding]:
    """The finding, if there are differences, of an effect that nothing says is right or wrong."""
    return [Finding("UNCHECKED", 1.0, UNSTATED, reason, differences)] if differences else []
