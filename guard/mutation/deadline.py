"""The moment at which a run's budget is spent, and stopping programs at it."""

import math
import time
from dataclasses import dataclass, replace

from goldguard.core.child import Finished, Launch, Run

# For a test that is under way to end by itself, and to clean up in a database that was opened to it.
GRACE_SECONDS = 3


class OutOfTime(Exception):
    """Raised in place of work that the budget has no time for. It says nothing about the mutant."""


@dataclass
class Deadline:
    """A time on the monotonic clock. By default it never comes."""

    at: float = math.inf

    @property
    def is_set(self) -> bool:
        return self.at < math.inf

    @property
    def seconds_left(self) -> float:
        return self.at - time.monotonic()

    def share(self, parts: int) -> None:
        """Keep one of so many equal parts of the time that is left."""
        self.at = min(self.at, time.monotonic() + self.seconds_left / parts)

    def check(self) -> None:
        if self.seconds_left <= 0:
            raise OutOfTime

    def run(self, run: Run, launch: Launch) -> Finished:
        """Run a child. Raises OutOfTime if the deadline stops it, and not one of its own limits."""
        self.check()
        seconds = self.seconds_left + GRACE_SECONDS
        if launch.limits.seconds <= seconds:
            return run(launch)
        finished = run(replace(launch, limits=replace(launch.limits, seconds=seconds)))
        if finished.fault and finished.fault.kind == "timeout":
            raise OutOfTime
        return finished
