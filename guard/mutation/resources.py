"""Limits on a mutant's memory and time, which keep it from taking the machine.

We watch memory and time ourselves, which is how a mutant gets its label. The system's limits lie above
ours: they hold between two of our checks, and after goldguard itself has been killed.
"""

import math
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from goldguard.core.child import Launch, Limits, run_now

_SCOPE = ("systemd-run", "--user", "--scope", "--quiet", "--collect", "--property=MemorySwapMax=0")
# The data limit counts what a runtime has mapped and not yet touched, such as its threads' stacks.
_UNTOUCHED_MB = 2048


def with_resource_limits(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """The command under `ulimit`: on data, since Go and Node.js reserve gigabytes of address space."""
    kilobytes = (memory_mb + _UNTOUCHED_MB) * 1024
    cpu_seconds = math.ceil(seconds + 1) * (os.cpu_count() or 1)
    limits = f"ulimit -d {kilobytes}; ulimit -t {cpu_seconds}; ulimit -c 0"
    return ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh", *arguments]


def limited(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """The command in a systemd scope, or else under `ulimit`. Pass no user's input: systemd expands `$`."""
    if not _has_user_scopes():
        return with_resource_limits(arguments, memory_mb, seconds)
    return _in_scope(arguments, memory_mb * 5 // 4, math.ceil(seconds) + 5)


def _in_scope(arguments: Sequence[str], memory_mb: int, seconds: int) -> list[str]:
    limits = [f"--property=MemoryMax={memory_mb}M", f"--property=RuntimeMaxSec={seconds}"]
    return [*_SCOPE, *limits, "--", *arguments]


@cache
def _has_user_scopes() -> bool:
    return run_now(Launch(_in_scope(["true"], 64, 9), Path("/"), os.environ, Limits(10))).status == 0
