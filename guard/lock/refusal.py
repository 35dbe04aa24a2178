"""The refusal of `lock` and `amend`, and the last check before either is done."""

from collections.abc import Collection, Sequence

from goldguard.core.errors import CheckFailed
from goldguard.core.project import Feature
from goldguard.guard.lock.ledger import Ledger

_MOST_SHOWN = 40


class Refused(CheckFailed):
    """A failure that lists every objection."""

    def __init__(self, headline: str, objections: Sequence[str]):
        more = len(objections) - _MOST_SHOWN
        shown = [*objections[:_MOST_SHOWN], f"... and {more} more."] if more > 0 else objections
        super().__init__("\n".join([headline, *(f"- {objection}" for objection in shown)]))
        self.objections = list(objections)


def changes_to_others(feature: Feature, written: Collection[str], ledger: Ledger) -> list[str]:
    """Objections to test files that `lock` would commit against another feature's lock."""
    return [
        f"{change.description}, against the lock of {other.feature.name}. "
        "Run `goldguard amend` or `goldguard restore`."
        for other in ledger.in_force()
        if other.feature != feature
        for change in ledger.changes(other)
        if change.path in written or not other.feature.spec.exists()
    ]


def require_intact(features: Collection[Feature], before: Ledger) -> None:
    if found := before.differences_now(features):
        raise Refused(
            "The change was given up, because files changed meanwhile, perhaps by a commit hook, "
            "which --no-verify skips:",
            found,
        )
