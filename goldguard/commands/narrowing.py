"""`--all` and `--changed`: the features to run, and a record of those that are left out."""

from collections.abc import Sequence

from goldguard.affected import affected_features
from goldguard.commands.results import Chosen
from goldguard.commands.selecting import project_ledger
from goldguard.core.artifacts import open_workspace
from goldguard.core.project import Feature
from goldguard.guard.lock.ledger import Ledger
from goldguard.scope import features_with_vectors
from goldguard.verdict.outputs import LEFT_OUT


def features_for_drift(changed: bool, base: str) -> Chosen:
    ledger = project_ledger()
    features = features_with_vectors(ledger)
    _record(
        [standing.feature for standing in ledger.in_force() if standing.feature not in features],
        "it has no vectors",
    )
    return narrowed(features, ledger, changed, base)


def narrowed(features: Sequence[Feature], ledger: Ledger, changed: bool, base: str) -> Chosen:
    taken = affected_features(features, ledger, base) if changed else list(features)
    left_out = [feature for feature in features if feature not in taken]
    _record(left_out, "the changes cannot affect it")
    for feature in taken:
        with open_workspace(feature) as workspace:
            workspace.discard(LEFT_OUT)
    return Chosen(taken, [feature.name for feature in left_out])


def _record(features: Sequence[Feature], reason: str) -> None:
    """So that `report --all` can tell a feature that was left out from one whose results are missing."""
    for feature in features:
        with open_workspace(feature) as workspace:
            own = workspace.hashes(feature.spec, feature.vectors_file, feature.lock_file)
            workspace.write(LEFT_OUT, {"reason": reason}, own | workspace.code_hashes())
