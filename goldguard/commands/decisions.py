"""`goldguard approve --amendments`, `retire`, `restore` and `phase`."""

from goldguard.commands.person import confirms, require_person
from goldguard.commands.selecting import feature_ledger, project_ledger
from goldguard.core.errors import CheckFailed, InputError, shown_path
from goldguard.core.project import Feature, find_project
from goldguard.core.terminal import counted, say
from goldguard.guard.hook.phase import PHASES, close_phase, open_phase
from goldguard.guard.lock.decisions import accept, amendment_diff, retire
from goldguard.guard.lock.ledger import Ledger, Standing
from goldguard.guard.lock.model import Entry
from goldguard.guard.lock.report import entry_line
from goldguard.guard.lock.restore import restore


def approve_amendments(wanted: str) -> None:
    require_person("approve --amendments")
    standings, ledger = _named_or_all(wanted)
    # One amendment may have touched many locks. It is still one question.
    groups: dict[tuple[str, str], list[tuple[Feature, Entry]]] = {}
    for standing in standings:
        for entry in standing.lock.pending if standing.lock else []:
            commit = ledger.pasts[standing.feature.folder].commit_that_added(entry["link"]) or entry["link"]
            groups.setdefault((commit, entry.get("reason", "")), []).append((standing.feature, entry))
    chosen: dict[Feature, list[Entry]] = {}
    for group in groups.values():
        for feature, entry in group:
            say(f"{feature.name}: {entry_line(dict(entry))}", "bold")
        for diff in dict.fromkeys(amendment_diff(feature, entry, ledger) for feature, entry in group):
            say(diff)
        if confirms("Do the checks still hold the code to the spec? Accept this amendment?"):
            for feature, entry in group:
                chosen.setdefault(feature, []).append(entry)
    if chosen:
        accept(chosen, "person", ledger)
    accepted = sum(map(len, chosen.values()))
    say(f"Accepted {counted(accepted, 'amendment')}." if groups else "No amendment is waiting.")


def run_retire(wanted: str, reason: str) -> None:
    require_person("retire")
    feature, ledger = feature_ledger(wanted)
    if not confirms(
        f"Retire {feature.name}? Its tests become free to change, and `--all` no longer checks it."
    ):
        raise CheckFailed("Nothing was retired.")
    retire(feature, " ".join(reason.split()) or "no reason given", ledger)
    say(f"Retired {feature.name}.")


def run_restore(wanted: str) -> None:
    standings, ledger = _named_or_all(wanted)
    done = restore(standings, ledger)
    close_phase(ledger.project.root)
    for name in done.restored:
        say(f"{'Restored' if (done.root / name).exists() else 'Took away'} {name}")
    if done.kept:
        say(f"What was there is kept in {shown_path(done.copies)}")
    if done.remaining:
        listing = "".join(f"\n- {change}" for change in done.remaining)
        raise CheckFailed(f"These are still against the lock. Undo them yourself, or amend:{listing}")
    if not done.restored:
        say("Nothing needs restoring.")


def set_phase(role: str) -> None:
    root = find_project().root
    if role == "end":
        close_phase(root)
    elif role in PHASES:
        open_phase(root, role)
    else:
        raise InputError(f"There is no phase '{role}'.", f"Use {', '.join(PHASES)} or end.")
    say("No phase is open." if role == "end" else f"The agent now has the rights of the {role}.")


def _named_or_all(wanted: str) -> tuple[list[Standing], Ledger]:
    if not wanted:
        ledger = project_ledger()
        return ledger.in_force(), ledger
    feature, ledger = feature_ledger(wanted)
    return [ledger.standing(feature)], ledger
