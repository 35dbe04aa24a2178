"""`goldguard verify-lock`."""

import os

from goldguard.commands.features import FeatureOptions
from goldguard.commands.results import conclude, overall_result
from goldguard.core.artifacts import open_workspace_or_scratch
from goldguard.core.terminal import say
from goldguard.guard.lock.check import check_lock, combined_digest
from goldguard.guard.lock.report import LockCheck, entry_line, lock_problems, lock_summary
from goldguard.guard.repository.transaction import COMMITTING
from goldguard.scope import locked_features


def run_verify_lock(scope: FeatureOptions, pre_commit: bool, as_json: bool) -> None:
    if pre_commit and os.environ.get(COMMITTING):
        return
    features, ledger, constraints = scope.resolve(locked_features)
    checks = {}
    for feature in features:
        with open_workspace_or_scratch(feature) as workspace:
            check = checks[feature.name] = check_lock(workspace, ledger, constraints)
        if pre_commit and not check["changes"]:
            # Work goes on while an amendment waits.
            check["verdict"] = "PASS"
        if not as_json:
            _print(check)
    if not scope.every:
        conclude(checks[features[0].name], as_json)
    elif features or not pre_commit:
        digest = combined_digest([ledger.status(feature) for feature in features])
        result = overall_result(checks, as_json, "No feature has a lock")
        if checks and not as_json:
            say(f"Digest of all locks: {digest}", "dim")
        conclude(result | {"digest": digest}, as_json)


def _print(check: LockCheck) -> None:
    colour = "green" if check["verdict"] == "PASS" else "red"
    say(f"{check['verdict']}  {check['feature']}: {lock_summary(check)}", colour)
    for problem in lock_problems(check):
        say(f"  - {problem}")
    for entry in check["history"] if check["base"] else []:
        say(f"  since {check['base']}: {entry_line(entry)}")
