"""Running amended checks on the code as it was when the feature was locked."""

from collections.abc import Collection

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.guard.copy import project_copy
from goldguard.guard.harness import Harness
from goldguard.guard.lock.gather import Draft
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Lock
from goldguard.guard.lock.proof import trials_of
from goldguard.guard.lock.repository import commit_named, paths_of_commit
from goldguard.guard.oracle import Trial
from goldguard.guard.suites import run_suites


def skeleton_commit(feature: Feature, lock: Lock, ledger: Ledger) -> str | None:
    """The commit with the checks and without the feature's code. A squash merge leaves none."""
    start = next(entry for entry in reversed(lock.history) if entry["kind"] == "lock")
    if start.get("by") == "person":
        return None
    # After a rebase, the lock's own commit has another id and the same two files.
    commit = ledger.pasts[feature.folder].commit_that_added(start["link"])
    own = {feature.project.relative(path) for path in (feature.lock_file, feature.acceptance_file)}
    if commit and start.get("by") != "reference" and set(paths_of_commit(feature.root, commit)) == own:
        return commit
    return commit_named(feature.root, lock.content.reference)


def trials_on_skeleton(draft: Draft, commit: str, ledger: Ledger, gone: Collection[str]) -> dict[str, Trial]:
    feature, project = draft.feature, draft.feature.project
    needed = {*draft.files, *Harness(project.root).record(sorted(draft.files)), layout.SETTINGS}
    needed |= {project.relative(feature.spec), project.relative(feature.plan)}
    overlay = {name for name in needed if (project.root / name).is_file()}
    with project_copy(project, commit=commit, overlay=overlay, remove={*gone, *needed} - overlay) as copy:
        then = Feature(copy.project, copy.project.root / project.relative(feature.folder))
        try:
            runs = run_suites(copy.project, files=draft.test_files, env=copy.env) if draft.test_files else []
            vectors = ledger.oracle.trials(then, copy.env) if draft.content.vectors else {}
        except InputError:
            # Today's checks need something that the skeleton lacks. They stay unproved.
            return {}
    return trials_of((case for run in runs for case in run.cases), vectors)
