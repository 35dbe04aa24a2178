"""Giving up on generated inputs once the code has hit a limit on several: each costs a whole time-out."""

from goldguard.golden.model.records import Outcome

_SECONDS = 15
_AT_LEAST = 3


def limits_allowed(timeout: float) -> int:
    return max(_AT_LEAST, int(_SECONDS / max(timeout, 1)))


class Patience:
    """It sees the outcomes in the vectors' order, so where it ends does not depend on the jobs."""

    def __init__(self, allowed: int):
        self.allowed = self.left = allowed

    @property
    def is_over(self) -> bool:
        return self.left <= 0

    def counted(self, outcome: Outcome) -> Outcome:
        if self.is_over:
            return self.not_run()
        self.left -= "limit" in outcome
        return outcome

    def not_run(self) -> Outcome:
        reason = f"was not run on this input, after it had hit a limit on {self.allowed} others"
        return {"fault": reason, "not_run": True}
