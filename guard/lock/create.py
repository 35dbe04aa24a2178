"""`lock`: prove a feature's checks red, and commit them."""

import time
from collections.abc import Sequence

from goldguard.core import layout
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.ignored import committable
from goldguard.core.memory import remembering
from goldguard.core.project import Feature
from goldguard.core.spec import Criterion, read_criteria, stories_of
from goldguard.core.terminal import note
from goldguard.guard.acceptance.document import acceptance_for
from goldguard.guard.acceptance.edits import edited, with_reference
from goldguard.guard.lock.deferrals import Delivery, stories_named
from goldguard.guard.lock.draft import Draft, LockInputs, disabled_tests, draft_lock
from goldguard.guard.lock.held_files import RunFacts, complete_files, left_out
from goldguard.guard.lock.identity import located_cases, require_lockable, unstable_ids
from goldguard.guard.lock.ledger import LOCK_AGAIN, Ledger
from goldguard.guard.lock.model import Content, Lock
from goldguard.guard.lock.other_tests import record_other_tests, suite_objections
from goldguard.guard.lock.ownership import claim_tests, uncommitted_tests
from goldguard.guard.lock.proof import note_code, record_proof, trials_of
from goldguard.guard.lock.refusal import Refused, changes_to_others, require_intact
from goldguard.guard.lock.table_notes import notes_of
from goldguard.guard.lock.task_files import open_task_files
from goldguard.guard.repository.commits import require_head, uncommitted
from goldguard.guard.repository.transaction import CommitOptions, transaction
from goldguard.guard.suites import Case, run_suites


@remembering()
def prove(feature: Feature, ledger: Ledger, again: bool = False, stories: Sequence[str] = ()) -> Draft:
    """Draft the lock and prove its checks red, or raise `Refused` with every objection.

    With `again`, a person locks the feature anew. Its code may exist, so its checks need not be red.
    """
    project = feature.project
    require_head(project.root)
    status = ledger.status(feature)
    if (status.lock or status.fault) and not again:
        raise CheckFailed(f"{feature.name} has, or had, a lock. {status.fault or LOCK_AGAIN}")
    criteria = read_criteria(feature.spec)
    if not criteria:
        remedy = "`goldguard criteria` says what is looked for."
        raise InputError("has no criteria to lock.", remedy, feature.spec)
    delivery = Delivery(stories_of(criteria), stories_named(stories, stories_of(criteria)))
    acceptance = acceptance_for(feature.acceptance_file, criteria)
    acceptance.raise_mistakes()
    vectors = ledger.oracle.vectors(feature)
    written = uncommitted_tests(project)
    started = time.time_ns()
    runs = run_suites(project)
    cases = located_cases(project, runs, acceptance)
    others = [other for other in ledger.in_force() if other.feature != feature]
    not_ours = {name for other in others if other.lock for name in other.lock.content.checks}
    not_ours.update(name for other in others if other.lock for name in other.lock.content.set_aside)
    not_ours |= ledger.released_tests()
    unlocked = [other for other in project.features() if other != feature and not ledger.status(other).lock]
    unclaimed = [case for case in cases if case.id not in not_ours]
    claim = claim_tests(feature, unclaimed, written, unlocked, again)
    not_ours |= claim.older
    kept = set(status.lock.content.files) if status.lock else set()
    texts, struck = {one.id: one.text for one in criteria}, [one.id for one in criteria if one.struck]
    files = claim.files | kept
    inputs = LockInputs(texts, acceptance, vectors, cases, files, not_ours, struck=struck, delivery=delivery)
    draft = draft_lock(feature, inputs)
    require_lockable(draft, runs)
    complete_files(draft, RunFacts(vectors.values(), written, started, criteria=criteria))
    draft.files.discard(project.relative(feature.acceptance_file))

    objections = [f"A conflict with another spec is open: {text}" for text in acceptance.open_conflicts]
    objections += changes_to_others(feature, written, ledger)
    objections += suite_objections(draft, runs, written)
    objections += disabled_tests(draft, not_ours)
    objections += _red_objections(draft, cases, ledger, again) + draft.objections
    if not any(check["red"] or again for _, check in draft.content.checks.items()) and not objections:
        objections.append("No test or vector is red, so this lock would pass without any work being done.")
    if objections := objections or unstable_ids(draft):
        raise Refused(f"{feature.name} cannot be locked:", objections)
    note_code(draft, draft.content.checks)
    record_other_tests(draft, runs, ledger, None)
    draft.content.task_files = open_task_files(feature, draft.files, Content())
    for text in [*draft.notes, *left_out(draft, written)]:
        note(f"[!] {text}", "yellow")
    return draft


def commit_lock(draft: Draft, ledger: Ledger, options: CommitOptions, again: bool) -> Lock:
    """Make two commits: the checks, then the lock that names the first as its reference."""
    feature = draft.feature
    project, document = feature.project, feature.acceptance_file
    earlier = ledger.status(feature).lock or Lock(Content())
    history = ledger.histories[feature.folder]
    replaces = history.not_followed_by(Lock(Content(), earlier.history))
    own, criteria = {project.relative(document)}, read_criteria(feature.spec)
    waits = "" if again else mostly_waived(draft.content, criteria)
    settings = {layout.SETTINGS} & uncommitted(project.root)
    with transaction(project.root, options) as change:
        change.write(document, edited(document, *notes_of(feature, draft.content, criteria)))
        subject = f"test({feature.name}): acceptance tests, proved red"
        paths = committable(project.root, draft.files | draft.uncommitted_harness | own | settings)
        draft.content.reference = change.commit(paths, subject)
        change.write(document, edited(document, with_reference(draft.content.reference)))
        # Hashed only now, since a commit hook may have formatted the files.
        by = "person" if again else None
        lock = earlier.then(
            "lock", draft.sealed(*own), by=by, replaces=replaces, reason=waits, waits=bool(waits)
        )
        change.write(feature.lock_file, lock.to_text())
        subject = f"test({feature.name}): lock the acceptance tests"
        change.commit(own | {project.relative(feature.lock_file)}, subject)
        require_intact([feature], ledger)
    return lock


def mostly_waived(content: Content, criteria: Sequence[Criterion]) -> str:
    """Why a new lock has to be accepted, if it waives over half of its scenarios and requirements."""
    asked = [one.id for one in criteria if one.kind in ("scenario", "requirement") and not one.struck]
    waived = sum(name in content.waived for name in asked)
    return (
        f"it waives {waived} of its {len(asked)} scenarios and requirements"
        if 2 * waived > len(asked)
        else ""
    )


def _red_objections(draft: Draft, cases: Sequence[Case], ledger: Ledger, again: bool) -> list[str]:
    vectors = ledger.oracle.trials(draft.feature) if draft.content.vectors else {}
    proof = record_proof(draft, trials_of(cases, vectors), draft.content.checks)
    skipped = {case.id for case in cases if case.outcome == "skipped"}
    objections = [
        f"{name} is broken, not red: {why}" for name, why in proof.broken.items() if name not in skipped
    ]
    return objections + [
        f"{name} passes before the code exists. Make it fail, or excuse it in the table: `already green: "
        "<reason>`."
        for name in proof.green
        if not again
    ]
