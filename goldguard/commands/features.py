"""The choice of features by `--feature` or `--all`, with the ledger of their locks."""

from collections.abc import Callable
from dataclasses import dataclass

from goldguard.bridge import oracle
from goldguard.commands.results import refuse_all_with_selection
from goldguard.core.errors import InputError
from goldguard.core.project import Feature, find_project
from goldguard.guard.lock.check import Constraints, digest_mismatch, read_base
from goldguard.guard.lock.ledger import Ledger, LockStatus
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions


def project_ledger(commits: CommitOptions = USUAL_COMMITS) -> Ledger:
    return Ledger(find_project(), oracle, commits=commits)


def feature_ledger(wanted: str, commits: CommitOptions = USUAL_COMMITS) -> tuple[Feature, Ledger]:
    """Find a feature by name, also one whose folder was deleted, if it had a lock."""
    project = find_project()
    try:
        feature = project.feature(wanted)
    except InputError:
        ledger = Ledger(project, oracle, commits=commits)
        gone = [status.feature for status in ledger.in_force() if status.feature.is_called(wanted)]
        if len(gone) != 1:
            raise
        return gone[0], ledger
    return feature, Ledger(project, oracle, [feature], commits)


def named_or_all(wanted: str, commits: CommitOptions = USUAL_COMMITS) -> tuple[list[LockStatus], Ledger]:
    if not wanted:
        ledger = project_ledger(commits)
        return ledger.in_force(), ledger
    feature, ledger = feature_ledger(wanted, commits)
    return [ledger.status(feature)], ledger


@dataclass(frozen=True)
class FeatureOptions:
    """The options that `verify-lock`, `verify` and `mutation` share."""

    feature: str
    every: bool
    base: str
    expect_lock: str = ""

    def resolve(
        self, all_features: Callable[[Ledger], list[Feature]]
    ) -> tuple[list[Feature], Ledger, Constraints]:
        refuse_all_with_selection(self.every, self.feature)
        if self.every:
            ledger = project_ledger()
            features = all_features(ledger)
        else:
            feature, ledger = feature_ledger(self.feature)
            features = [feature]
            if ledger.status(feature).is_retired:
                remedy = "A person can bring it back: `goldguard lock --again`."
                raise InputError(f"{feature.name} is retired.", remedy)
        base = read_base(self.base, ledger, features) if self.base else None
        if base and self.every:
            features += base.dropped(ledger, features)
        statuses = [ledger.status(feature) for feature in features]
        wrong_digest = digest_mismatch(self.expect_lock, statuses) if self.expect_lock else ""
        return features, ledger, Constraints(base, wrong_digest)
