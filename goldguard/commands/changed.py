"""`--all` and `--changed`: the features to run, and a record of those that are left out."""

from goldguard.affected import affected_features
from goldguard.commands.features import project_ledger
from goldguard.commands.results import Chosen
from goldguard.core.artifacts import open_workspace
from goldguard.core.project import Feature
from goldguard.guard.lock.ledger import Ledger
from goldguard.scope import features_with_vectors, locked_features
from goldguard.verdict.outputs import LEFT_OUT, LeftOut


def features_for_drift(changed: bool, base: str) -> Chosen:
    ledger = project_ledger()
    features = features_with_vectors(ledger)
    _mark([one for one in locked_features(ledger) if one not in features], {"reason": "it has no vectors"})
    return choose(features, ledger, changed, base)


def choose(
    features: list[Feature], ledger: Ledger, changed: bool, base: str, by_verify: bool = False
) -> Chosen:
    """Take all the features, or with `changed`, those that the changes since `base` can affect."""
    taken = affected_features(features, ledger, base) if changed else features
    left_out = [feature for feature in features if feature not in taken]
    why = LeftOut(reason="the changes cannot affect it")
    _mark(left_out, why | {"by_verify": True} if by_verify else why)
    for feature in taken:
        with open_workspace(feature) as workspace:
            workspace.discard(LEFT_OUT)
    return Chosen(taken, [feature.name for feature in left_out])


def _mark(features: list[Feature], why: LeftOut) -> None:
    """Let `report --all` tell a feature that was left out from one whose results are missing."""
    for feature in features:
        with open_workspace(feature) as workspace:
            own = workspace.hashes(feature.spec, feature.vectors_file, feature.lock_file)
            workspace.write(LEFT_OUT, why, own | workspace.code_hashes())
