"""`goldguard restore`."""

from goldguard.commands.features import named_or_all
from goldguard.core.errors import CheckFailed, shown_path
from goldguard.core.light.phase import close_phase
from goldguard.core.terminal import say
from goldguard.guard.lock.restore import restore


def run_restore(wanted: str) -> None:
    statuses, ledger = named_or_all(wanted)
    done = restore(statuses, ledger)
    close_phase(ledger.project.root)
    for name in done.restored:
        say(f"{'Restored' if (done.root / name).exists() else 'Took away'} {name}")
    if done.kept:
        say(f"What was there is kept in {shown_path(done.backups.folder)}")
    if done.remaining:
        listing = "".join(f"\n- {change}" for change in done.remaining)
        raise CheckFailed(f"These are still against the lock. Undo them yourself, or amend:{listing}")
    if not done.restored:
        say("Nothing needs restoring.")
