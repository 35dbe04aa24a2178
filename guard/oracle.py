"""What the lock needs to know about vectors. The two halves never import each other, so this is handed in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from goldguard.core.project import Feature


@dataclass(frozen=True)
class VectorInfo:
    covers: list[str]
    target: str
    is_literal: bool
    # The project's files that its target's commands name.
    programs: tuple[str, ...] = ()
    golden_programs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    """How a test or a vector fared. "broken" is neither red nor green: the check itself does not work."""

    outcome: Literal["passed", "failed", "skipped", "broken"]
    message: str = ""


class Oracle(Protocol):
    def vectors(self, feature: Feature) -> dict[str, VectorInfo]:
        """The feature's own vectors by id: no drafts, and no generated inputs."""

    def trials(self, feature: Feature, env: Mapping[str, str]) -> dict[str, Trial]:
        """Run those vectors, with `env` laid over the environment."""
