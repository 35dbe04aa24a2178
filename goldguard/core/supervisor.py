"""Running many children at once, and leaving none behind."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

from goldguard.core.child import Finished, Launch, run_now
from goldguard.core.interrupts import adopt_orphans
from goldguard.core.memory import forget

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Results wait for their turn; this many for each job keeps the others busy while one is slow.
_AHEAD = 32
# The servers that live as long as the command does, and are no orphans.
SPARED: set[int] = set()
_own = threading.local()


def default_jobs() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Supervisor:
    """A pool that runs child processes. However its `with` block ends, none of them is left afterwards.

    Enter it from the main thread, and not while another one's jobs are running.
    """

    def __init__(self, jobs: int = 0):
        self.jobs = jobs or default_jobs()
        self.stopping = threading.Event()
        self._pool = ThreadPoolExecutor(
            self.jobs, initializer=setattr, initargs=(_own, "stopping", self.stopping)
        )
        self._earlier_children: set[int] = set()

    def __enter__(self) -> Self:
        adopt_orphans()
        self._earlier_children = _children()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        try:
            self._pool.shutdown(cancel_futures=True)
        finally:
            self._kill_orphans()

    def run(self, launch: Launch) -> Finished:
        """Run one child; safe to call from `map`'s jobs."""
        if self.stopping.is_set():
            raise KeyboardInterrupt
        return run_now(launch, self.stopping)

    def map(self, work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
        """Do the work in parallel, and yield the results in the order of the items."""
        pending: deque[Future[_Result]] = deque()
        for item in items:
            pending.append(self._pool.submit(work, item))
            if len(pending) >= self.jobs * _AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _kill_orphans(self) -> None:
        while orphans := _children() - self._earlier_children - SPARED:
            for pid in orphans:
                self._earlier_children.add(pid)
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
                    os.waitpid(pid, 0)
            forget()


def run_alone(launch: Launch) -> Finished:
    with Supervisor(1) as supervisor:
        return supervisor.run(launch)


def run_stoppable(launch: Launch) -> Finished:
    """Run a child as it is. In a supervisor's job, it is stopped with that supervisor."""
    return run_now(launch, getattr(_own, "stopping", None))


def _children() -> set[int]:
    if sys.platform != "linux":
        return set()
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return set()
    import psutil

    return {child.pid for child in psutil.Process().children()}
