"""Checks that pass before their story is begun. A knock-out would prove them by an earlier story's code."""

from collections.abc import Collection, Iterator, Sequence

from goldguard.core.project import Feature
from goldguard.core.spec import Criterion, stories_of
from goldguard.core.task_list import Task, read_tasks
from goldguard.guard.lock.deferrals import deferred_stories
from goldguard.guard.lock.draft import Draft
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.task_files import has_changed_files
from goldguard.guard.lock.written_code import is_product


def green_too_soon(
    draft: Draft, before: Content, criteria: Sequence[Criterion], green: Collection[str]
) -> Iterator[str]:
    """An objection to each of the `green` checks that is new, and is for such stories only."""
    story_of = {criterion.id: criterion.story for criterion in criteria}
    waiting = deferred_stories(stories_of(criteria), before)
    tasks = [task for task in read_tasks(draft.feature) if not task.is_ours] if green and waiting else []
    unbuilt = {story for story in waiting if _is_not_begun(draft.feature, story, tasks, before)}
    old, checks = before.checks, draft.content.checks
    for name in (name for name in green if name not in old and name not in draft.already_green):
        stories = {story_of.get(criterion, "") for criterion in checks[name]["criteria"]} - {""}
        if stories and stories <= unbuilt:
            yield (
                f"{name} passes before the code of {', '.join(sorted(stories))} exists, so it would check "
                "nothing. If that story is built, tick its tasks. If earlier code meets it, excuse the "
                "check in the table: `already green: <reason>`."
            )


def _is_not_begun(feature: Feature, story: str, tasks: Sequence[Task], before: Content) -> bool:
    """True if the story has tasks for code, none is ticked, and no file that is theirs alone was written."""
    shared = {path for task in tasks if story not in task.stories for path in task.paths}
    own = [
        task
        for task in tasks
        if story in task.stories
        and (not task.paths or any(is_product(feature.project, path) for path in task.paths))
    ]
    return bool(own) and not any(
        task.is_done or (shared.isdisjoint(task.paths) and has_changed_files(feature, task, before))
        for task in own
    )
