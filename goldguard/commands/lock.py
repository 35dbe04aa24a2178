"""`goldguard lock`."""

from collections.abc import Sequence

from goldguard.commands.features import feature_ledger
from goldguard.commands.person import require_person
from goldguard.core.artifacts import open_workspace
from goldguard.core.light.phase import close_phase
from goldguard.core.project import Feature
from goldguard.core.spec import read_criteria, stories_of
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.guard.lock.amend import amend, draft_only
from goldguard.guard.lock.amend_plan import Request
from goldguard.guard.lock.create import commit_lock, prove
from goldguard.guard.lock.deferrals import by_story
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.model import SHORT, Content, Lock
from goldguard.guard.lock.refusal import Refused
from goldguard.guard.lock.report import who_accepts
from goldguard.guard.repository.commits import uncommitted
from goldguard.guard.repository.preconditions import require_no_operation
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions

_MOST_NAMED = 10


def run_lock(
    wanted: str,
    check_only: bool,
    again: bool,
    as_json: bool,
    commits: CommitOptions = USUAL_COMMITS,
    stories: Sequence[str] = (),
) -> None:
    if again:
        require_person("lock --again")
    feature, ledger = feature_ledger(wanted)
    status = ledger.status(feature)
    adds = status.lock is not None and not (again or status.fault or status.is_retired)
    if not check_only:
        require_no_operation(feature.root)
    with open_workspace(feature):
        try:
            if adds:
                reason = f"the checks of {', '.join(stories)}" if stories else "more checks"
                request = Request(reason, commits=commits, feature=feature, only_adds=True, stories=stories)
                lock = None if check_only else amend(request, ledger)[feature.name]
                content, files = (
                    (lock.content, set(lock.content.files)) if lock else _parts(draft_only(request, ledger))
                )
            else:
                draft = prove(feature, ledger, again, stories)
                lock = None if check_only else commit_lock(draft, ledger, commits, again)
                content, files = _parts(draft)
        except Refused as refusal:
            if as_json:
                print_json({"verdict": "FAIL", "objections": refusal.objections})
            raise
    if lock:
        close_phase(feature.root)
        needed = {feature.project.relative(feature.spec), *content.harness} & uncommitted(feature.root)
        for name in sorted(needed):
            problem = f"The lock depends on {name}, which is not committed."
            note(f"[!] {problem} Commit it, or CI will fail.", "yellow")
    if as_json:
        outcome = {"verdict": "PASS", "digest": lock and lock.digest}
        held = {"files": sorted(files), "committed": sorted(commits.committed)}
        counts = {"tests": len(content.tests), "vectors": len(content.vectors), "waived": len(content.waived)}
        print_json(
            {**outcome, **held, **counts, "deferred": len(content.deferred), "failing": content.failing}
        )
    else:
        _print_remarks(feature, content, status.lock.content if adds and status.lock else Content())
        _print_outcome(feature, content, lock)


def _parts(draft: Draft) -> tuple[Content, set[str]]:
    return draft.content, draft.files


def _print_remarks(feature: Feature, content: Content, before: Content) -> None:
    old = before.checks
    for name, check in content.checks.items():
        if check["criteria"] and name not in old and not check["proof"].startswith("red:"):
            say(f"{name}: {check['proof']}", "yellow")
    for name, reason in content.waived.items():
        say(f"{name} is waived: {reason}", "yellow")
    if content.deferred:
        names = by_story(content.deferred, stories_of(read_criteria(feature.spec)), content)
        say(f"Deferred: {', '.join(names)}", "yellow")
    if content.set_aside:
        say(f"Not locked until their criteria are: {counted(len(content.set_aside), 'check')}.", "yellow")
    if content.failing:
        shown = [
            *list(content.failing)[:_MOST_NAMED],
            *(["..."] if len(content.failing) > _MOST_NAMED else []),
        ]
        say("\n  ".join(["These fail already, and do not count against this feature:", *shown]), "yellow")


def _print_outcome(feature: Feature, content: Content, lock: Lock | None) -> None:
    held = f"{counted(len(content.tests), 'test')}, {counted(len(content.vectors), 'vector')}"
    if lock is None:
        say(f"{feature.name} is ready to lock: {held}. Nothing was written.", "green")
        return
    held += f", {counted(len(content.files), 'file')}"
    say(f"Locked {feature.name}: {held}. Digest {lock.digest[:SHORT]}.", "green")
    if (entry := lock.history[-1]) in lock.pending:
        why = "; ".join(entry.get("needs_person") or entry.get("changes") or [entry["reason"]])
        say(f"It has to be accepted: {why}. {who_accepts([entry])}", "yellow")
    say("Write the code, then run `goldguard verify`.")
