"""`goldguard verify-lock`."""

import os
from collections.abc import Sequence

from goldguard.commands.results import conclude, over_features
from goldguard.commands.selecting import Scope
from goldguard.core.artifacts import Record, open_workspace_or_scratch
from goldguard.core.project import Feature
from goldguard.core.terminal import say
from goldguard.guard.lock.check import check_lock, combined_digest
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.report import entry_line, lock_problems, lock_summary
from goldguard.guard.lock.transaction import COMMITTING


def run_verify_lock(scope: Scope, pre_commit: bool, as_json: bool) -> None:
    if pre_commit and os.environ.get(COMMITTING):
        return
    features, ledger, anchors = scope.resolve(
        lambda ledger: [standing.feature for standing in ledger.in_force()]
    )
    checks = {}
    for feature in features:
        with open_workspace_or_scratch(feature) as workspace:
            check = checks[feature.name] = check_lock(workspace, ledger, anchors)
        if pre_commit and not check["changes"]:
            # Work goes on while an amendment waits.
            check["verdict"] = "PASS"
        if not as_json:
            _print(check)
    if pre_commit and not features:
        return
    result = _overall(checks, features, ledger, as_json) if scope.every else checks[features[0].name]
    conclude(result, as_json)


def _overall(checks: dict[str, Record], features: Sequence[Feature], ledger: Ledger, as_json: bool) -> Record:
    digest = combined_digest([ledger.standing(feature) for feature in features])
    result = over_features(checks, as_json, "No feature has a lock")
    if checks and not as_json:
        say(f"Digest of all locks: {digest}", "dim")
    return result | {"digest": digest}


def _print(check: Record) -> None:
    say(
        f"{check['verdict']}  {check['feature']}: {lock_summary(check)}",
        "green" if check["verdict"] == "PASS" else "red",
    )
    for problem in lock_problems(check):
        say(f"  - {problem}")
    for entry in check["history"] if check["base"] else []:
        say(f"  since {check['base']}: {entry_line(entry)}")
