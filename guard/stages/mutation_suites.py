"""The project's suites and a feature's lock, as the mutation tools get to see them."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from goldguard.core.project import Feature
from goldguard.core.spec import read_criteria
from goldguard.guard.lock.model import Lock
from goldguard.guard.lock.moves import followed
from goldguard.guard.mutation.suites import LockedTest, Suites
from goldguard.guard.suites import Case, Index, declared_tests, suite_commands, support_files
from goldguard.guard.suites.builds import build_commands, failed_build
from goldguard.guard.suites.commands import shell_line
from goldguard.guard.suites.environment import suite_environment


def suites_of(feature: Feature, lock: Lock | None) -> Suites:
    project, locked = feature.project, None
    if lock:
        locked = {
            name: LockedTest(check.get("file", ""), check["criteria"], check.get("declared", False))
            for name, check in followed(lock.content, read_criteria(feature.spec)).tests.items()
        }
    return Suites(
        locked=locked,
        held={*lock.content.files, *lock.content.harness} if lock else set(),
        commands=partial(suite_commands, project),
        shell_line=shell_line,
        environment=partial(suite_environment, project.root),
        builds=partial(build_commands, project, Path(".")),
        build_fails=lambda run: failed_build(project, {}, run) is not None,
        support_files=partial(support_files, project),
        declared_tests=lambda file: [test.name for test in declared_tests(project.root, file)],
        criteria_by_test=partial(_criteria_by_test, locked),
    )


def _criteria_by_test(locked: Mapping[str, LockedTest] | None, ids: Sequence[str]) -> dict[str, list[str]]:
    """The criteria of those among a runner's tests that count, in the runner's order."""
    if locked is None:
        return {name: [] for name in ids}
    criteria = {name: list(locked[name].criteria) for name in ids if name in locked}
    if declared := [name for name, test in locked.items() if test.is_declared]:
        index = Index(Case(name, *name.partition("::")[::2], "passed") for name in ids)
        for name in declared:
            for case in index.matching(name):
                criteria.setdefault(case.id, []).extend(locked[name].criteria)
    return {name: criteria[name] for name in ids if name in criteria}
