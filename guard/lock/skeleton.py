"""Running today's checks on the code as it was when the feature was locked."""

from collections.abc import Collection, Sequence

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.project import Feature
from goldguard.core.tree import project_files
from goldguard.guard.harness import Harness
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Lock
from goldguard.guard.oracle import Trial
from goldguard.guard.repository.checkout import project_copy
from goldguard.guard.repository.commits import commit_named, paths_of_commit
from goldguard.guard.source.disk import ancestors
from goldguard.guard.suites import is_test_path, run_suites
from goldguard.guard.suites.builds import failed_build
from goldguard.guard.suites.causes import Failure, kind_of


def skeleton_commit(feature: Feature, lock: Lock, ledger: Ledger) -> str | None:
    """The commit with the checks and without the feature's code. A squash merge leaves none."""
    start = next(entry for entry in reversed(lock.history) if entry["kind"] == "lock")
    if start.get("by") == "person":
        return None
    # After a rebase, the lock's own commit has another id and the same two files.
    commit = ledger.histories[feature.folder].commit_that_added(start["link"])
    own = {feature.project.relative(path) for path in (feature.lock_file, feature.acceptance_file)}
    if commit and start.get("by") != "reference" and set(paths_of_commit(feature.root, commit)) == own:
        return commit
    return commit_named(feature.root, lock.content.reference)


def trials_on_skeleton(draft: Draft, commit: str, ledger: Ledger, gone: Collection[str]) -> dict[str, Trial]:
    """The outcomes of an amendment's checks. Any message may be committed, so none holds a value."""
    taken = {*draft.files, *Harness(draft.feature.root).parts(draft.files), *gone}
    return _trials(draft.feature, commit, ledger, taken, draft.test_files, bool(draft.content.vectors), gone)


def locked_trials_on_skeleton(
    feature: Feature, lock: Lock, commit: str, ledger: Ledger, names: Collection[str]
) -> dict[str, Trial]:
    """The outcomes of the named checks. A manifest stays as it was: the feature's work may lie in it."""
    content = lock.content
    taken = {*content.files, *(name for name in content.harness if is_test_path(feature.project, name))}
    taken |= {name for entry in lock.history for name in entry.get("paths", [])}
    files = sorted({content.tests[name]["file"] for name in names if name in content.tests})
    return _trials(feature, commit, ledger, taken, files, not content.tests.keys() >= set(names))


def _trials(
    feature: Feature,
    commit: str,
    ledger: Ledger,
    taken: set[str],
    test_files: Sequence[str],
    with_vectors: bool,
    gone: Collection[str] = (),
) -> dict[str, Trial]:
    """Run checks in a checkout of the commit, which has the `taken` paths as the work tree does."""
    project = feature.project
    taken = taken | {layout.SETTINGS, project.relative(feature.spec), project.relative(feature.plan)}
    # Without the variables of the ignored .env files, a check would be red for that reason alone.
    homes = {folder for file in ["", *test_files] for folder in ancestors(file)}
    found = {project.relative(path) for home in homes for path in (project.root / home).glob(".env*")}
    if found := {name for name in found if (project.root / name).is_file()}:
        taken |= found.difference(project_files(project.root))
    overlay = {name for name in taken if (project.root / name).is_file()} - set(gone)
    try:
        with project_copy(project, commit=commit, overlay=overlay, remove=taken - overlay) as copy:
            then = Feature(copy.project, copy.project.root / project.relative(feature.folder))
            runs = run_suites(copy.project, files=test_files, env=copy.env) if test_files else []
            vectors = ledger.oracle.trials(then, copy.env) if with_vectors else {}
    except InputError:
        # Today's checks need something that the skeleton lacks. They stay unproved.
        return {}
    finally:
        # A build may install what it makes, and the skeleton must not stay installed.
        failed_build(project, {})
    trials = {case.id: Trial(case.outcome, case.cause or case.outcome) for run in runs for case in run.cases}
    for name, trial in vectors.items():
        message = trial.message if trial.outcome == "failed" else kind_of(Failure(trial.message), "no answer")
        trials[f"vector:{name}"] = Trial(trial.outcome, message)
    return trials
