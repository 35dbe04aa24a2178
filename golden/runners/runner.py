"""The seam between the stages and the ways to run code."""

import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from goldguard.core.child import Finished
from goldguard.core.child import Run as Run
from goldguard.golden.model.records import Outcome, Vector


@dataclass(frozen=True)
class Place:
    """Where a run starts, and with which variables."""

    cwd: Path
    env: Mapping[str, str]


class Runner(Protocol):
    @property
    def is_warm(self) -> bool:
        """Whether one process can answer many vectors."""

    def answer(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        """Start one process, and give the outcomes of the vectors that it got to: at least the first."""


def decoded(stream: bytes) -> str:
    # Bytes that are not UTF-8 stay distinct, so that two different outputs never compare equal.
    return stream.decode("utf-8", "surrogateescape")


def streams_of(finished: Finished) -> Outcome:
    return {"stdout": decoded(finished.stdout), "stderr": decoded(finished.stderr)}


def stopped(finished: Finished) -> Outcome | None:
    """The outcome of a run that did not end by itself. Only the end of its output is worth keeping."""
    if finished.fault:
        reason = finished.fault.message
    elif finished.status < 0:
        reason = f"was killed by a signal ({signal.strsignal(-finished.status)})"
    else:
        return None
    outcome: Outcome = {
        "fault": reason,
        "stdout": decoded(finished.stdout[-2000:]),
        "stderr": decoded(finished.stderr[-2000:]),
    }
    if finished.fault and finished.fault.kind in ("timeout", "memory", "output"):
        outcome["limit"] = finished.fault.kind
    if finished.fault and finished.fault.kind == "not_started":
        outcome["unloaded"] = True
    return outcome


def with_refusals(outcomes: list[Outcome], finished: Finished) -> list[Outcome]:
    refused = list(finished.refused)
    return [outcome | {"refused": refused} for outcome in outcomes] if refused else outcomes
