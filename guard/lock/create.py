"""`lock`: prove a feature's checks red, and commit them."""

import time
from collections.abc import Sequence

from goldguard.core import layout
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.ignored import committable
from goldguard.core.project import Feature
from goldguard.core.terminal import note
from goldguard.guard.acceptance.document import read_acceptance
from goldguard.guard.acceptance.edits import edited, with_proof, with_reference
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.current_state import criterion_texts
from goldguard.guard.lock.draft import Draft, LockInputs, disabled_tests, draft_lock
from goldguard.guard.lock.held_files import RunFacts, complete_files, left_out
from goldguard.guard.lock.identity import located_cases, require_lockable, unstable_ids
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Content, Lock
from goldguard.guard.lock.ownership import claim_tests, uncommitted_tests
from goldguard.guard.lock.proof import named_checks, proof_table, record_proof, trials_of
from goldguard.guard.lock.refusal import Refused, require_intact
from goldguard.guard.repository.commits import require_head, uncommitted
from goldguard.guard.repository.transaction import CommitOptions, transaction
from goldguard.guard.suites import Case, SuiteRun, run_suites


def prove(feature: Feature, ledger: Ledger, again: bool = False) -> Draft:
    """Draft the lock and prove its checks red, or raise `Refused` with every objection.

    With `again`, a person locks the feature anew. Its code may exist, so its checks need not be red.
    """
    project = feature.project
    require_head(project.root)
    status = ledger.status(feature)
    if (status.lock or status.fault) and not again:
        raise CheckFailed(
            f"{feature.name} has, or had, a lock. "
            "Change what is locked with `goldguard amend --reason TEXT`.\n" + status.fault
        )
    texts = criterion_texts(feature)
    if not texts:
        remedy = "`goldguard criteria` says what is looked for."
        raise InputError("has no criteria to lock.", remedy, feature.spec)
    acceptance = read_acceptance(feature.acceptance_file, Mentions(texts))
    acceptance.raise_mistakes()
    vectors = ledger.oracle.vectors(feature)
    written = uncommitted_tests(project)
    started = time.time_ns()
    runs = run_suites(project)
    cases = located_cases(project, runs, acceptance)
    others = [other for other in ledger.in_force() if other.feature != feature]
    not_ours = {name for other in others if other.lock for name in other.lock.content.tests}
    not_ours |= ledger.released_tests()
    unlocked = [other for other in project.features() if other != feature and not ledger.status(other).lock]
    unclaimed = [case for case in cases if case.id not in not_ours]
    claim = claim_tests(feature, unclaimed, written, unlocked, again)
    not_ours |= claim.older
    kept = set(status.lock.content.files) if status.lock else set()
    draft = draft_lock(feature, LockInputs(texts, acceptance, vectors, cases, claim.files | kept, not_ours))
    require_lockable(draft, runs)
    complete_files(draft, RunFacts(vectors.values(), written, started))
    draft.files.discard(project.relative(feature.acceptance_file))

    objections = [f"A conflict with another spec is open: {text}" for text in acceptance.open_conflicts]
    objections += [
        f"{change.description}, against the lock of {other.feature.name}. "
        "Run `goldguard amend` or `goldguard restore`."
        for other in others
        for change in ledger.changes(other)
        if change.path in written or not other.feature.spec.exists()
    ]
    objections += _suite_objections(runs, draft.cases.keys() | ledger.released_tests(), again)
    objections += disabled_tests(draft, not_ours)
    objections += _red_objections(draft, cases, ledger, again) + draft.objections
    if not any(check["red"] or again for _, check in named_checks(draft.content)) and not objections:
        objections.append("No test or vector is red, so this lock would pass without any work being done.")
    if objections := objections or unstable_ids(draft):
        raise Refused(f"{feature.name} cannot be locked:", objections)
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
    own = {project.relative(document)}
    settings = {layout.SETTINGS} & uncommitted(project.root)
    with transaction(project.root, options) as change:
        change.write(document, edited(document, with_proof(proof_table(draft.content))))
        subject = f"test({feature.name}): acceptance tests, proved red"
        paths = committable(project.root, draft.files | draft.uncommitted_harness | own | settings)
        draft.content.reference = change.commit(paths, subject)
        change.write(document, edited(document, with_reference(draft.content.reference)))
        # Hashed only now, since a commit hook may have formatted the files.
        by = "person" if again else None
        lock = earlier.then("lock", draft.sealed(*own), by=by, replaces=replaces)
        change.write(feature.lock_file, lock.to_text())
        subject = f"test({feature.name}): lock the acceptance tests"
        change.commit(own | {project.relative(feature.lock_file)}, subject)
        require_intact([feature], ledger)
    return lock


def _suite_objections(runs: Sequence[SuiteRun], may_fail: set[str], again: bool) -> list[str]:
    objections = [
        f"{problem.file or run.command}: {problem.message} An error in loading or compiling is not red: "
        "commit a skeleton of the interfaces first."
        if problem.file
        else f"`{run.command}`: {problem.message}"
        for run in runs
        for problem in run.problems
    ]
    return objections + [
        f"{case.id} fails, but the existing suite must be green ({case.message})."
        for run in runs
        for case in run.cases
        if case.outcome in ("failed", "broken") and case.id not in may_fail and not again
    ]


def _red_objections(draft: Draft, cases: Sequence[Case], ledger: Ledger, again: bool) -> list[str]:
    vectors = ledger.oracle.trials(draft.feature, {}) if draft.content.vectors else {}
    proof = record_proof(draft, trials_of(cases, vectors))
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
