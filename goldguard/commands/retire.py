"""`goldguard retire`."""

from goldguard.commands.features import feature_ledger
from goldguard.commands.person import confirms, require_person
from goldguard.core.errors import CheckFailed
from goldguard.core.terminal import say
from goldguard.guard.lock.decisions import retire
from goldguard.guard.repository.preconditions import require_no_operation
from goldguard.guard.repository.transaction import CommitOptions


def run_retire(wanted: str, reason: str, commits: CommitOptions) -> None:
    require_person("retire")
    feature, ledger = feature_ledger(wanted, commits)
    require_no_operation(feature.root)
    question = f"Retire {feature.name}? Its tests become free to change, and `--all` no longer checks it."
    if not confirms(question):
        raise CheckFailed("Nothing was retired.")
    retire(feature, " ".join(reason.split()) or "no reason given", ledger)
    say(f"Retired {feature.name}.")
