"""`goldguard approve --amendments`."""

from goldguard.commands.features import named_or_all
from goldguard.commands.person import confirms, require_person
from goldguard.core.project import Feature
from goldguard.core.terminal import counted, say
from goldguard.guard.lock.decisions import accept, amendment_diff
from goldguard.guard.lock.model import Entry
from goldguard.guard.lock.preconditions import require_no_operation
from goldguard.guard.lock.report import entry_line
from goldguard.guard.lock.transaction import CommitOptions


def approve_amendments(wanted: str, commits: CommitOptions) -> None:
    require_person("approve --amendments")
    statuses, ledger = named_or_all(wanted, commits)
    # One amendment may have touched many locks. It is still one question.
    groups: dict[tuple[str, str], list[tuple[Feature, Entry]]] = {}
    for status in statuses:
        for entry in status.lock.pending if status.lock else []:
            commit = ledger.histories[status.feature.folder].commit_that_added(entry["link"]) or entry["link"]
            groups.setdefault((commit, entry.get("reason", "")), []).append((status.feature, entry))
    if groups:
        require_no_operation(ledger.project.root)
    chosen: dict[Feature, list[Entry]] = {}
    for group in groups.values():
        for feature, entry in group:
            say(f"{feature.name}: {entry_line(entry)}", "bold")
        for diff in dict.fromkeys(amendment_diff(feature, entry, ledger) for feature, entry in group):
            say(diff)
        if confirms("Do the checks still hold the code to the spec? Accept this amendment?"):
            for feature, entry in group:
                chosen.setdefault(feature, []).append(entry)
    if chosen:
        accept(chosen, "person", ledger)
    accepted = sum(map(len, chosen.values()))
    say(f"Accepted {counted(accepted, 'amendment')}." if groups else "No amendment is waiting.")
