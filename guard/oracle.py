"""What the lock needs to know about vectors. The two halves never import each other, so this is handed in."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from goldguard.core.artifacts import Workspace
from goldguard.core.child import Run
from goldguard.core.project import Feature

if TYPE_CHECKING:
    from goldguard.guard.mutation.tool import Vectors


@dataclass(frozen=True)
class VectorInfo:
    """What the lock records of a vector. The programs are the project's files that its target names."""

    covers: list[str]
    target: str
    is_literal: bool
    programs: tuple[str, ...] = ()
    golden_programs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    """How a test or a vector fared. "broken" is neither red nor green: the check itself does not work."""

    outcome: Literal["passed", "failed", "skipped", "broken"]
    message: str = ""
    lacks: str = ""  # What a broken check needs and no code can give it.


class Sighting(NamedTuple):
    """How a check fared on changed code. `printed` may hold values, so it is searched and never kept."""

    trial: Trial
    printed: str = ""


class VectorRuns(Protocol):
    """A feature's vectors with their goldens' answers, ready to be run on changed code."""

    def sighting(self, name: str, run: Run, run_build: Run) -> Sighting:
        """Run one vector. Its program and its build start through the given functions."""


class Oracle(Protocol):
    """A feature's vectors: reading them, and running them."""

    def vectors(self, feature: Feature) -> dict[str, VectorInfo]:
        """The feature's own vectors by id: no drafts, and no generated inputs."""

    def settings(self, feature: Feature) -> Mapping[str, Any]:
        """The project's settings, with those of the feature's vectors.yaml laid over them."""

    def mutant_vectors(self, workspace: Workspace, cleanup: ExitStack) -> "Vectors":
        """The feature's vectors, ready to be run on mutants until `cleanup` ends."""

    def vector_runs(self, feature: Feature, cleanup: ExitStack) -> VectorRuns:
        """The feature's vectors, ready to be run in a confined view until `cleanup` ends."""

    def trials(self, feature: Feature) -> dict[str, Trial]:
        """Run those vectors on today's code, also those of deferred criteria."""
