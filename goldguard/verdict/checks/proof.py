"""The check that tests and vectors pass because of the feature's code. Those that do not are no evidence."""

from goldguard.guard.lock.recheck import recheck_proof
from goldguard.verdict.checks.base import Verification


def check(run: Verification) -> None:
    if run.lock and run.holds_so_far():
        recheck = recheck_proof(run.workspace.feature, run.content, run.ledger)
        run.unproven = recheck.unproven
        run.notes += recheck.notes
