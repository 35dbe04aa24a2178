"""The seams of the stage: to a mutation tool, and to the vectors, which belong to the other half."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Protocol

from goldguard.core.child import Finished
from goldguard.core.project import Project
from goldguard.core.terminal import clipped
from goldguard.guard.lock.model import Check
from goldguard.guard.mutation.limits import MutationLimits
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import Outcome
from goldguard.guard.mutation.worker import Worker

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Vectors(Protocol):
    """The feature's own vectors."""

    @property
    def by_target(self) -> Mapping[str, Sequence[str]]: ...

    def covers(self, name: str) -> Sequence[str]: ...

    def baseline(self, worker: Worker, name: str) -> str:
        """Run it on code without a mutant, and note how long it takes. Returns why it failed, if it did."""

    def trial(self, worker: Worker, names: Sequence[str]) -> Outcome:
        """Run them on the code as it is on the worker, up to the first that fails."""

    def prepare_search(self) -> None:
        """Call this from the main thread before `search`."""

    def search(self, worker: Worker, mutant: Mutant, targets: Collection[str]) -> str:
        """An entry for vectors.yaml that the code passes and the mutant fails. Empty if none is found."""


@dataclass(frozen=True)
class Source:
    text: str
    lines: Collection[int]


@dataclass(frozen=True)
class Lab:
    """What a tool works with.

    `tests` is None for a feature without a lock: then every test counts. `takes` says whether a key
    belongs to this shard. `context` is a digest of all that can decide a result, the given files apart.
    `new_worker` gives one more, for a tool that leaves its worker unfit for others.
    """

    project: Project
    workers: Sequence[Worker]
    limits: MutationLimits
    tests: Mapping[str, Check] | None
    vectors: Vectors
    takes: Callable[[str], bool]
    context: Callable[[Collection[str]], str]
    cleanup: ExitStack
    new_worker: Callable[[], Worker]


@dataclass(frozen=True)
class Plan:
    """How to try one mutant.

    `test` runs the tests that reach it, and gives NOT_COVERED if there are none. `vectors` come next.
    `targets` reach its file. An earlier result holds for as long as `basis` is the same.
    """

    mutant: Mutant
    test: Callable[[Worker], Outcome]
    criteria: Collection[str]
    vectors: Sequence[str]
    targets: Collection[str]
    basis: str


@dataclass(frozen=True)
class Survey:
    """`recheck` raises Inconclusive if the tests no longer pass on a worker once the mutants are gone.

    `restart` ends the processes that serve one mutant after another on a worker.
    """

    plans: list[Plan] = field(default_factory=list)
    recheck: Callable[[Worker], None] | None = None
    restart: Callable[[Worker], None] | None = None


class Tool(Protocol):
    """A module of this package."""

    NAME: str
    SUFFIXES: tuple[str, ...]

    def obstacle(self, project: Project, file: str) -> str:
        """Why the tool cannot be used on the file, and how to get it. Empty if it can."""

    def survey(self, lab: Lab, sources: Mapping[str, Source]) -> Survey:
        """Make this shard's mutants, and learn what reaches each. Raises Inconclusive on a red baseline."""


def last_words(finished: Finished) -> str:
    """Why a program failed, in one line."""
    if finished.fault:
        return f"it {finished.fault.message}"
    return gist((finished.stdout + finished.stderr).decode(errors="replace")) or f"status {finished.status}"


def gist(output: str) -> str:
    lines = [line.strip() for line in _COLOUR.sub("", output[-20_000:]).splitlines() if line.strip()]
    errors = [line for line in lines if re.search(r"Error:|ERROR|\.go:\d+", line)]
    return clipped(" ".join(errors[:2] or lines[-2:]), 300)
