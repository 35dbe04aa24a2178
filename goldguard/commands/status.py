"""`goldguard status`: where each feature stands, and what to run next."""

import shlex

from goldguard.commands.selecting import project_ledger
from goldguard.core.artifacts import workspace_for_reading
from goldguard.core.project import Feature
from goldguard.core.terminal import print_json, say
from goldguard.guard.lock.ledger import Ledger
from goldguard.verdict.outputs import VERDICT


def run_status(as_json: bool) -> None:
    ledger = project_ledger()
    features = dict.fromkeys(
        [*ledger.project.features(), *(standing.feature for standing in ledger.in_force())]
    )
    phases = {feature.name: _phase(feature, ledger) for feature in features}
    if as_json:
        print_json(
            {"features": {name: {"phase": phase, "next": step} for name, (phase, step) in phases.items()}}
        )
        return
    width = max(map(len, phases), default=0)
    for name, (phase, step) in phases.items():
        say(f"{name:<{width}}  {phase:<18}  {step and 'next: ' + step}".rstrip())
    if not phases:
        say("There is no feature yet. Next: /speckit-specify")


def _phase(feature: Feature, ledger: Ledger) -> tuple[str, str]:
    standing = ledger.standing(feature)
    named = f"--feature {shlex.quote(feature.selector)}"
    if standing.is_retired:
        return "retired", ""
    if not (standing.lock or standing.fault):
        return _phase_before_lock(feature, named)
    if ledger.changes(standing):
        return "lock broken", f"goldguard verify-lock {named}"
    if standing.lock and standing.lock.pending:
        return "amendment waiting", f"/speckit-verify, or goldguard approve --amendments {named}"
    verdict = workspace_for_reading(feature).read_if_fresh(VERDICT)
    if verdict is None:
        return "locked", f"/speckit-implement, then goldguard verify {named}"
    if verdict["verdict"] == "PASS":
        return "verified", ""
    return "gaps", f"/speckit-implement, then goldguard verify {named}"


def _phase_before_lock(feature: Feature, named: str) -> tuple[str, str]:
    if feature.acceptance_file.exists() or feature.vectors_file.exists():
        return "checks written", f"goldguard lock {named}"
    if feature.tasks.exists():
        return "tasks written", f"/speckit-tests, or by hand goldguard work-list {named}"
    return ("planned", "/speckit-tasks") if feature.plan.exists() else ("specified", "/speckit-plan")
