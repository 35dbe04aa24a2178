"""The step that converts a Golden Demo project."""

from goldguard.core.errors import InputError
from goldguard.core.files import write_atomic
from goldguard.core.project import Project
from goldguard.golden.takeover import awaits_takeover
from goldguard.guard.lock.presence import looks_locked
from goldguard.setup.run import Run


def install(run: Run) -> None:
    # Read anew, since an earlier step may have written the settings.
    project = Project(run.root)
    if not awaits_takeover(project):
        return
    from goldguard.golden.takeover.plan import plan_takeover

    locked = [feature for feature in project.features() if looks_locked(feature)]
    try:
        plan = plan_takeover(project, has_locks=bool(locked))
    except InputError as error:
        run.to_do.append(f"Golden Demo's files are not converted yet. {error}")
        return
    if not all(run.may_change(project.relative(path)) for path in plan.files):
        return
    for path, content in plan.files.items():
        write_atomic(path, content)
    run.done.append(plan.summary)
    run.to_do += [f"Not carried over as it was: {line}" for line in plan.left]
    if plan.feature in locked:
        run.to_do.append(f"{plan.feature.name} is locked: record its new files with `goldguard amend`.")


def undo(run: Run) -> None:
    """Do nothing: vectors and goldens are the project's own from now on."""
