"""Listing, measuring and killing running processes. One that has ended in the meantime counts for nothing.

psutil is slow to load, so code on the start-up path imports this module late.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

import psutil


def process_tree(pid: int) -> list[psutil.Process]:
    """A process, followed by all its descendants."""
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        return [leader, *leader.children(recursive=True)]
    return []


def resident_mb(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return process.memory_info().rss / 2**20
    return 0


def variable_of(process: psutil.Process, name: str) -> str:
    with suppress(psutil.Error):
        return process.environ().get(name, "")
    return ""


def started_with(name: str, value: str, besides: str | None = None) -> list[psutil.Process]:
    """Our descendants that were started with this variable, and without the argument `besides`."""
    found = []
    for process in process_tree(os.getpid())[1:]:
        with suppress(psutil.Error):
            if variable_of(process, name) == value and besides not in process.cmdline():
                found.append(process)
    return found


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def alive_in_our_session(known: set[psutil.Process]) -> set[psutil.Process]:
    """Our descendants and the `known` ones, without daemons and programs under test, which have their own."""
    found = set()
    for process in {*known, *process_tree(os.getpid())[1:]}:
        with suppress(psutil.Error, OSError):
            is_alive = process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            if is_alive and os.getsid(process.pid) == os.getsid(0):
                found.add(process)
    return found


def terminate_children(name: str, among: Iterable[psutil.Process]) -> bool:
    """Send SIGTERM to our own children of this name. Returns whether there were any."""
    found = False
    for process in among:
        with suppress(psutil.Error):
            if process.ppid() == os.getpid() and process.name() == name:
                process.terminate()
                found = True
    return found


def living_descendants(pid: int) -> list[psutil.Process]:
    found = []
    for process in process_tree(pid)[1:]:
        with suppress(psutil.Error):
            found += [] if process.status() == psutil.STATUS_ZOMBIE else [process]
    return found
