"""`goldguard approve`: the snapshots, drafts and amendments that wait for a person."""

from goldguard.commands.approve_locked import amend_with, refuse_other_changes
from goldguard.commands.features import feature_ledger, named_or_all, project_ledger
from goldguard.commands.person import confirms, has_terminal, is_run_by_person, require_person
from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.files import write_atomic
from goldguard.core.project import Feature
from goldguard.core.terminal import counted, note, say
from goldguard.golden.authoring.pending import Offer, Pending, pending_in
from goldguard.golden.stages.suggestions import WARNING, forget_snapshots
from goldguard.guard.lock.decisions import accept, amendment_diff
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Entry
from goldguard.guard.lock.report import entry_line
from goldguard.guard.repository.preconditions import require_no_operation
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions

_WITHOUT_TERMINAL = (
    "An operator can accept snapshots without one: `goldguard approve --auto-approve-snapshot`."
)


def run_approve(
    wanted: str, only_amendments: bool, all_snapshots: bool, commits: CommitOptions = USUAL_COMMITS
) -> None:
    if only_amendments and all_snapshots:
        problem = "--amendments and --auto-approve-snapshot do not go together."
        raise InputError(problem, "Run one, then the other.")
    if only_amendments:
        _approve_amendments(wanted, commits)
        return
    if not (all_snapshots or is_run_by_person()):
        raise InputError(
            "`goldguard approve` is for a person, and there is no terminal.",
            f"An agent should ask a person to run it. {_WITHOUT_TERMINAL}",
        )
    features, ledger = _features(wanted, commits)
    offered, problems = 0, []
    for feature in features:
        try:
            with open_workspace(feature) as workspace:
                pending = pending_in(workspace, with_drafts=not all_snapshots)
                offered += len(pending.offers)
                problems += pending.problems
                _go_through(pending, ledger, all_snapshots)
        except (InputError, CheckFailed) as error:
            # One feature's trouble must not keep the others waiting.
            if len(features) == 1 and isinstance(error, InputError):
                raise
            problems.append(str(error))
    if not (offered or problems):
        say("No snapshot is waiting." if all_snapshots else "No snapshot or draft is waiting.")
    for problem in problems:
        note(problem, "red")
    if not all_snapshots:
        _approve_amendments(wanted, commits)
    if problems:
        raise CheckFailed


def _approve_amendments(wanted: str, commits: CommitOptions) -> None:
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


def _features(wanted: str, commits: CommitOptions) -> tuple[list[Feature], Ledger]:
    if wanted:
        feature, ledger = feature_ledger(wanted, commits)
        return [feature] if feature.vectors_file.exists() else [], ledger
    ledger = project_ledger(commits)
    with_vectors = [feature for feature in ledger.project.features() if feature.vectors_file.exists()]
    return [feature for feature in with_vectors if not ledger.status(feature).is_retired], ledger


def _go_through(pending: Pending, ledger: Ledger, all_snapshots: bool) -> None:
    feature, offers = pending.workspace.feature, pending.offers
    if not offers:
        return
    if not (all_snapshots or has_terminal()):
        raise CheckFailed(
            f"{feature.name}: {_tally(offers)} can only be accepted at a terminal. {_WITHOUT_TERMINAL}"
        )
    status = ledger.status(feature)
    is_locked = bool(status.lock or status.fault) and not status.is_retired
    if is_locked:
        require_no_operation(feature.root)
        refuse_other_changes(pending, offers, ledger)
    chosen = [offer for offer in offers if _is_accepted(offer, all_snapshots)]
    if not chosen:
        say(f"{feature.name}: nothing was approved.")
        return
    if is_locked:
        amend_with(pending, chosen, ledger, f"approved {_tally(chosen)}")
    else:
        write_atomic(feature.vectors_file, pending.text_with(chosen))
    forget_snapshots(pending.workspace, [offer.vector["id"] for offer in chosen])
    say(f"{feature.name}: approved {_tally(chosen)}.", "green")


def _is_accepted(offer: Offer, without_asking: bool) -> bool:
    # What is asked about goes where the question goes, also when stdout is redirected.
    show = say if without_asking else note
    show(f"\n{offer.kind.capitalize()} {offer.vector['id']}  {offer.vector['source']}", "bold")
    for label, text in offer.details:
        show(f"  {label:<12} {text}")
    if offer.kind == "snapshot":
        show(WARNING, "yellow")
        return without_asking or confirms("Accept this output as the expected value?")
    show("A draft is a guess." + (" Fill in its fixture too." if "fixture" in offer.vector else ""), "yellow")
    return confirms("Does the spec say this? Accept the draft?")


def _tally(offers: list[Offer]) -> str:
    kinds = [offer.kind for offer in offers]
    return " and ".join(counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds))
