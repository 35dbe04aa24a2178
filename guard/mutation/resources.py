"""Limits on a mutant's memory and time, which keep it from taking the machine.

We watch memory and time ourselves, which is how a mutant gets its label. The system's limits lie above
ours: they hold between two looks, and after goldguard itself has been killed.
"""

import math
import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache

import psutil

_SCOPE = ("systemd-run", "--user", "--scope", "--quiet", "--collect", "--property=MemorySwapMax=0")
# The data limit counts what a runtime has mapped and not yet touched, such as its threads' stacks.
_UNTOUCHED_MB = 2048


def with_resource_limits(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """This limits data and not address space, of which Go and Node.js reserve gigabytes to start."""
    kilobytes = (memory_mb + _UNTOUCHED_MB) * 1024
    cpu_seconds = math.ceil(seconds + 1) * (os.cpu_count() or 1)
    limits = f"ulimit -d {kilobytes}; ulimit -t {cpu_seconds}; ulimit -c 0"
    return ["/bin/sh", "-c", f'{{ {limits}; }} 2>/dev/null; exec "$@"', "sh", *arguments]


def limited(arguments: Sequence[str], memory_mb: int, seconds: float) -> list[str]:
    """systemd may expand a `$` in the arguments, so none of them may hold a user's input."""
    if not _has_user_scopes():
        return with_resource_limits(arguments, memory_mb, seconds)
    limits = [
        f"--property=MemoryMax={memory_mb * 5 // 4}M",
        f"--property=RuntimeMaxSec={math.ceil(seconds) + 5}",
    ]
    return [*_SCOPE, *limits, "--", *arguments]


@cache
def _has_user_scopes() -> bool:
    if shutil.which(_SCOPE[0]) is None:
        return False
    trial = [*_SCOPE, "--property=MemoryMax=64M", "--property=RuntimeMaxSec=9", "--", "true"]
    try:
        return (
            subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, timeout=10).returncode == 0
        )
    except subprocess.TimeoutExpired:
        return False


def family(pid: int) -> list[psutil.Process]:
    """A process and all that descend from it."""
    try:
        leader = psutil.Process(pid)
        return [leader, *leader.children(recursive=True)]
    except psutil.Error:
        return []


def megabytes_of(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 2**20
    except psutil.Error:
        return 0


def variable_of(process: psutil.Process, name: str) -> str:
    try:
        return process.environ().get(name, "")
    except psutil.Error:
        return ""


def marked(name: str, value: str, besides: str | None = None) -> list[psutil.Process]:
    """Those of our descendants that were started with this variable, and without the argument `besides`."""
    found = []
    for process in family(os.getpid())[1:]:
        with suppress(psutil.Error):
            found += (
                [process] if variable_of(process, name) == value and besides not in process.cmdline() else []
            )
    return found


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
