"""The limits on a mutant's memory and time, under speckit-guard's names.

We watch both ourselves, which is how a mutant gets its status. The system's limits lie above ours: they
hold between two of our checks, and after goldguard itself has been killed.
"""

import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from goldguard.core.child import Launch, Limits, run_now
from goldguard.core.errors import InputError

WORKERS_VARIABLE = "SPECKIT_MUTATION_WORKERS"
PACKAGE_TIMEOUT_VARIABLE = "SPECKIT_MUTATION_PACKAGE_TIMEOUT"
_COEFFICIENT_VARIABLE = "SPECKIT_MUTATION_TIMEOUT_COEFFICIENT"

_MEGABYTES = {"": 2**-20, "k": 2**-10, "m": 1, "g": 2**10, "t": 2**20}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
# Added before the coefficient, since a test that takes a millisecond can wait far longer for a core.
_SLACK_SECONDS = 0.3
_SCOPE = ("systemd-run", "--user", "--scope", "--quiet", "--collect", "--property=MemorySwapMax=0")
# The data limit counts what a runtime has mapped and not yet touched, such as its threads' stacks.
_UNTOUCHED_MB = 2048


@dataclass(frozen=True)
class MutationLimits:
    """The limits of one run. `memory_mb` is for all the workers together."""

    memory_mb: int
    workers: int
    coefficient: float
    package_seconds: float

    @property
    def worker_mb(self) -> int:
        return max(1, self.memory_mb // self.workers)

    def seconds_for(self, unmutated: float) -> float:
        """The time for a mutant. It grows with the load, which must not turn a survivor into a time-out."""
        crowding = max(1, os.getloadavg()[0] / (os.cpu_count() or 1))
        return min(self.coefficient * (unmutated + _SLACK_SECONDS * crowding), self.package_seconds)


def read_limits() -> MutationLimits:
    memory = _amount("SPECKIT_MUTATION_MEMORY", "4G", _MEGABYTES, 16, 2**24, "a size from 16M, such as 4G")
    workers = _amount(WORKERS_VARIABLE, "2", {"": 1}, 1, 256, "a number from 1 to 256")
    coefficient = _amount(_COEFFICIENT_VARIABLE, "10", {"": 1}, 1, 10_000, "a number from 1, such as 10")
    seconds = _amount(PACKAGE_TIMEOUT_VARIABLE, "1800", _SECONDS, 1, 10**6, "seconds, such as 1800")
    return MutationLimits(int(memory), int(workers), coefficient, seconds)


def _amount(name: str, default: str, units: Mapping[str, float], least: int, most: int, wanted: str) -> float:
    text = os.environ.get(name, "").strip() or default
    found = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([a-z])(?:i?b)?)?", text.lower())
    value = float(found[1]) * units.get(found[2] or "", 0) if found else 0
    if not least <= value <= most:
        raise InputError(f"{name} cannot be '{text}'.", f"Give {wanted}, or unset it.")
    return value


def under_ulimit(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """The command under `ulimit`: on data, since Go and Node.js reserve gigabytes of address space."""
    kilobytes = (memory_mb + _UNTOUCHED_MB) * 1024
    cpu_seconds = math.ceil(seconds + 1) * (os.cpu_count() or 1)
    limits = f"ulimit -d {kilobytes}; ulimit -t {cpu_seconds}; ulimit -c 0"
    return ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh", *arguments]


def limited(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """The command in a systemd scope, or else under `ulimit`. Pass no user's input: systemd expands `$`."""
    if not _has_user_scopes():
        return under_ulimit(arguments, memory_mb, seconds)
    return _in_scope(arguments, memory_mb * 5 // 4, math.ceil(seconds) + 5)


def _in_scope(arguments: Sequence[str], memory_mb: int, seconds: int) -> list[str]:
    limits = [f"--property=MemoryMax={memory_mb}M", f"--property=RuntimeMaxSec={seconds}"]
    return [*_SCOPE, *limits, "--", *arguments]


@cache
def _has_user_scopes() -> bool:
    return run_now(Launch(_in_scope(["true"], 64, 9), Path("/"), os.environ, Limits(10))).status == 0
