"""`amend`: the one way to change what is locked."""

import copy
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from goldguard.core import markdown
from goldguard.core.errors import CheckFailed
from goldguard.core.files import file_digest
from goldguard.core.ignored import committable
from goldguard.core.project import Feature
from goldguard.core.terminal import note
from goldguard.guard.acceptance.document import Acceptance, read_acceptance
from goldguard.guard.acceptance.edits import edited, with_amendment, with_proof, with_renames
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.changes import Change
from goldguard.guard.lock.current_state import criterion_texts
from goldguard.guard.lock.draft import Draft, LockInputs, disabled_tests, draft_lock
from goldguard.guard.lock.held_files import RunFacts, complete_files
from goldguard.guard.lock.identity import located_cases, require_lockable, unstable_ids
from goldguard.guard.lock.ledger import Ledger, LockStatus
from goldguard.guard.lock.links import table_links
from goldguard.guard.lock.model import Content, Lock
from goldguard.guard.lock.ownership import there_before, uncommitted_tests
from goldguard.guard.lock.proof import named_checks, proof_table, record_proof
from goldguard.guard.lock.refusal import Refused, require_intact
from goldguard.guard.lock.renames import Rename, move_files, renamed_content
from goldguard.guard.lock.skeleton import skeleton_commit, trials_on_skeleton
from goldguard.guard.lock.weakening import lost_checks, newly_production, weakenings
from goldguard.guard.repository.commits import commit_named
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions, Transaction, transaction
from goldguard.guard.suites import Case, SuiteRun, run_suites


@dataclass(frozen=True)
class Supersession:
    """A criterion of one feature that another feature replaces."""

    feature: Feature
    criterion: str
    by: Feature


@dataclass(frozen=True)
class Request:
    """What `amend` was asked for, besides taking in the work tree's changes."""

    reason: str
    renames: Sequence[Rename] = ()
    supersessions: Sequence[Supersession] = ()
    commits: CommitOptions = USUAL_COMMITS


@dataclass
class _Amendment:
    """One lock's part in an amendment. `before` is the content of `lock` after the renames."""

    status: LockStatus
    lock: Lock
    before: Content
    changes: list[Change]
    described: list[str]
    needs_person: list[str] = field(default_factory=list)


def amend(request: Request, ledger: Ledger) -> dict[str, Lock]:
    """Update every lock that the work tree's changes touch, in one commit. Returns them by feature."""
    project = ledger.project
    with transaction(project.root, request.commits) as change:
        statuses = ledger.reread().in_force() if request.renames else []
        contents = [status.lock.content for status in statuses if status.lock]
        locked = {name for content in contents for name in (*content.files, *content.harness)}
        moved = move_files(change, request.renames, locked)
        amendments = _plan(request, ledger, change)
        started = time.time_ns()
        runs = run_suites(project)
        uncommitted = uncommitted_tests(project)
        drafts = [_redraft(amendment, runs, started, uncommitted, ledger) for amendment in amendments]
        if objections := [objection for draft in drafts for objection in draft.objections]:
            raise Refused("This cannot be an amendment:", list(dict.fromkeys(objections)))
        locks, paths = {}, set(moved)
        for amendment, draft in zip(amendments, drafts, strict=True):
            locks[draft.feature.name] = _write(amendment, draft, request.reason, change)
            paths |= _changed_paths(amendment, draft.content) | {project.relative(draft.feature.lock_file)}
            paths |= draft.content.harness.keys() - amendment.lock.content.harness.keys()
        scope = next(iter(locks)) if len(locks) == 1 else "locks"
        change.commit(committable(project.root, paths), f"test({scope}): amend the lock\n\n{request.reason}")
        require_intact([draft.feature for draft in drafts], ledger)
    for text in dict.fromkeys(text for draft in drafts for text in draft.notes):
        note(f"[!] {text}", "yellow")
    return locks


def _plan(request: Request, ledger: Ledger, change: Transaction) -> list[_Amendment]:
    """Find the locks to amend. One whose harness is merely outdated counts only if no other does."""
    amendments, outdated, faults = [], [], []
    for status in ledger.in_force():
        lock, feature = status.lock, status.feature
        if lock is None or status.fault:
            faults.append(status.fault)
            continue
        before = renamed_content(copy.deepcopy(lock.content), request.renames)
        described = [
            f"{old} became {new}"
            for old, new in request.renames
            if renamed_content(lock.content, [(old, new)]) != lock.content
        ]
        if described:
            document = feature.acceptance_file
            change.write(document, edited(document, with_renames(request.renames)))
        changes = ledger.changes(LockStatus(feature, Lock(before, lock.history), omitted=status.omitted))
        described += [item.description for item in changes]
        for item in request.supersessions:
            if item.feature == feature:
                before.superseded[item.criterion] = {"by": item.by.name, "tests": []}
                described.append(f"{item.criterion} is superseded by {item.by.name}")
        if described:
            amendments.append(_Amendment(status, lock, before, changes, described))
        elif ledger.has_outdated_harness(status):
            outdated.append(_Amendment(status, lock, before, [], ["the harness is frozen by newer rules"]))
    if not (amendments := amendments or outdated):
        headline = "There is nothing to amend: no intact lock differs from the work tree."
        raise CheckFailed("\n".join([headline, *faults]))
    return amendments


def _redraft(
    amendment: _Amendment, runs: Sequence[SuiteRun], started: int, uncommitted: set[str], ledger: Ledger
) -> Draft:
    feature, before = amendment.status.feature, amendment.before
    texts = criterion_texts(feature)
    acceptance = read_acceptance(feature.acceptance_file, Mentions(texts))
    acceptance.raise_mistakes()
    cases = located_cases(feature.project, runs, acceptance)
    not_ours = _held_by_others(amendment, cases, ledger)
    files = before.files.keys() - {feature.project.relative(feature.acceptance_file)}
    vectors = ledger.oracle.vectors(feature)
    draft = draft_lock(feature, LockInputs(texts, acceptance, vectors, cases, files, not_ours), before)
    require_lockable(draft, runs)
    complete_files(draft, RunFacts(vectors.values(), uncommitted, started, files))
    unloaded = [
        f"{problem.file or run.command}: {problem.message}"
        for run in runs
        for problem in run.problems
        if problem.file in files or (not problem.file and not run.cases)
    ]
    # A file that does not load loses all its tests; that says it better than a list of them.
    found = unloaded or [*lost_checks(before, draft), *disabled_tests(draft, not_ours), *draft.objections]
    draft.objections = found or unstable_ids(draft)
    if not draft.objections:
        _prove(amendment, draft, ledger)
    amendment.needs_person += newly_production(before, draft)
    amendment.needs_person += weakenings(amendment.lock.content, before, draft.content)
    return draft


def _held_by_others(amendment: _Amendment, cases: Sequence[Case], ledger: Ledger) -> set[str]:
    """Tests in this lock's files that are not its own: older ones, and those that another feature names."""
    feature, before = amendment.status.feature, amendment.before
    changed = {change.path for change in amendment.changes}
    foreign = [case for case in cases if case.file in before.files and case.id not in before.tests]
    if not foreign or any(check.get("declared") for check in before.tests.values()):
        return set()
    held = {case.id for case in foreign if case.file not in changed or case.outcome == "skipped"}
    if commit := commit_named(feature.root, before.reference):
        held |= there_before(feature, commit, {case.file for case in foreign}, foreign)
    # A new row in a locked data file makes a new case of a locked test.
    own = {name.partition("[")[0] for name in before.tests}
    held -= {case.id for case in foreign if case.id.partition("[")[0] in own and case.outcome != "skipped"}
    for other in feature.project.features():
        if other != feature:
            lock = ledger.status(other).lock
            held |= set(lock.content.tests if lock else ())
            table = _table_of(other.acceptance_file, file_digest(other.acceptance_file))
            held |= set(table_links(table, foreign, ()).tests)
    return held - before.tests.keys()


@cache
def _table_of(path: Path, _digest: str | None) -> Acceptance:
    return read_acceptance(path, Mentions([]))


def _prove(amendment: _Amendment, draft: Draft, ledger: Ledger) -> None:
    commit = skeleton_commit(draft.feature, amendment.lock, ledger)
    gone = amendment.lock.content.files.keys() - draft.files
    trials = trials_on_skeleton(draft, commit, ledger, gone) if commit else {}
    proof = record_proof(draft, trials)
    was_red = {name for name, check in named_checks(amendment.before) if check["red"]}
    passing = {name for name, trial in trials.items() if trial.outcome == "passed"}
    for name, check in named_checks(draft.content):
        if name in proof.green or (name in was_red and name in passing):
            draft.objections.append(
                f"{name} passes on the skeleton, before the code existed, so it would check nothing."
            )
        # What was red once must be red in every later proof, also if this one could not be made.
        check["red"] |= name in was_red
    if commit is None:
        amendment.needs_person.append("it is unproved, because the skeleton's commit is gone")
    elif proof.broken:
        name, why = next(iter(proof.broken.items()))
        amendment.needs_person.append(f"it is unproved, because {name} cannot run on the skeleton: {why}")


def _write(amendment: _Amendment, draft: Draft, reason: str, change: Transaction) -> Lock:
    feature, document = draft.feature, draft.feature.acceptance_file
    today = datetime.now(UTC).date().isoformat()
    summary = "; ".join(amendment.described[:5]) + ("; ..." if len(amendment.described) > 5 else "")
    entry = markdown.plain(f"{today}: {reason} ({summary})")
    change.write(
        document, edited(document, with_proof(proof_table(draft.content)), with_amendment(document, entry))
    )
    content = draft.sealed(feature.project.relative(document))
    lock = amendment.lock.then(
        "amendment",
        content,
        reason=reason,
        changes=amendment.described,
        paths=sorted(_changed_paths(amendment, content)),
        needs_person=amendment.needs_person,
        replaces=amendment.status.omitted,
    )
    change.write(feature.lock_file, lock.to_text())
    return lock


def _changed_paths(amendment: _Amendment, content: Content) -> set[str]:
    feature = amendment.status.feature
    differing = {name for name, _ in amendment.lock.content.files.items() ^ content.files.items()}
    differing |= {change.path for change in amendment.changes if change.kind != "lock"}
    if any(change.kind == "literal" for change in amendment.changes):
        differing.add(feature.project.relative(feature.plan))
    return differing
