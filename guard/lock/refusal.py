"""How `lock` and `amend` say no."""

from collections.abc import Collection, Sequence

from goldguard.core.errors import CheckFailed
from goldguard.core.project import Feature
from goldguard.guard.lock.ledger import Ledger


class Refused(CheckFailed):
    def __init__(self, headline: str, objections: Sequence[str]):
        shown = [
            *objections[:40],
            *([f"... and {len(objections) - 40} more."] if len(objections) > 40 else []),
        ]
        super().__init__("\n".join([headline, *(f"- {objection}" for objection in shown)]))
        self.objections = list(objections)


def require_intact(features: Collection[Feature], before: Ledger) -> None:
    ledger = Ledger(before.project, before.oracle, features)
    found = [
        change.description for feature in features for change in ledger.changes(ledger.standing(feature))
    ]
    if found:
        raise Refused(
            "The change was given up, because files changed meanwhile, perhaps by a commit hook, "
            "which --no-verify skips:",
            found,
        )
