"""What the lock needs to know about vectors. The two halves never import each other, so this is handed in."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from goldguard.core.artifacts import Workspace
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


class Oracle(Protocol):
    """A feature's vectors: reading them, and running them."""

    def vectors(self, feature: Feature) -> dict[str, VectorInfo]:
        """The feature's own vectors by id: no drafts, and no generated inputs."""

    def settings(self, feature: Feature) -> Mapping[str, Any]:
        """The project's settings, with those of the feature's vectors.yaml laid over them."""

    def mutant_vectors(self, workspace: Workspace, cleanup: ExitStack) -> "Vectors":
        """The feature's vectors, ready to be run on mutants until `cleanup` ends."""

    def trials(self, feature: Feature, env: Mapping[str, str]) -> dict[str, Trial]:
        """Run those vectors, with `env` laid over the environment."""
