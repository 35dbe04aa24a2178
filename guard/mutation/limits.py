"""The limits of a mutation run, under speckit-guard's names."""

import os
import re
from dataclasses import dataclass

from goldguard.core.errors import InputError

WORKERS_VARIABLE = "SPECKIT_MUTATION_WORKERS"
PACKAGE_TIMEOUT_VARIABLE = "SPECKIT_MUTATION_PACKAGE_TIMEOUT"

_MEGABYTES = {"": 2**-20, "k": 2**-10, "m": 1, "g": 2**10, "t": 2**20}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
# Added before the coefficient, since a test that takes a millisecond can wait far longer for a core.
_SLACK_SECONDS = 0.3


@dataclass(frozen=True)
class MutationLimits:
    """`memory_mb` is for all the workers together."""

    memory_mb: int
    workers: int
    coefficient: float
    package_seconds: float

    @property
    def worker_mb(self) -> int:
        return max(1, self.memory_mb // self.workers)

    def seconds_for(self, unmutated: float) -> float:
        """A machine that has grown busy must not turn a survivor into a time-out."""
        crowding = max(1, os.getloadavg()[0] / (os.cpu_count() or 1))
        return min(self.coefficient * (unmutated + _SLACK_SECONDS * crowding), self.package_seconds)


def read_limits() -> MutationLimits:
    return MutationLimits(
        int(_amount("SPECKIT_MUTATION_MEMORY", "4G", _MEGABYTES, 16, 2**24, "a size from 16M, such as 4G")),
        int(_amount(WORKERS_VARIABLE, "2", {"": 1}, 1, 256, "a number from 1 to 256")),
        _amount(
            "SPECKIT_MUTATION_TIMEOUT_COEFFICIENT", "10", {"": 1}, 1, 10_000, "a number from 1, such as 10"
        ),
        _amount(PACKAGE_TIMEOUT_VARIABLE, "1800", _SECONDS, 1, 10**6, "seconds, such as 1800"),
    )


def _amount(
    name: str, default: str, units: dict[str, float] | dict[str, int], least: int, most: int, wanted: str
) -> float:
    text = os.environ.get(name, "").strip() or default
    found = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([a-z])(?:i?b)?)?", text.lower())
    value = float(found[1]) * units.get(found[2] or "", 0) if found else 0
    if not least <= value <= most:
        raise InputError(f"{name} cannot be '{text}'.", f"Give {wanted}, or unset it.")
    return value
