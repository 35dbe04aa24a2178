"""Which of a runner's tests count: the locked ones, or all of them for a feature without a lock."""

from collections.abc import Iterable, Mapping

from goldguard.guard.lock.model import Check
from goldguard.guard.suites import Case, Index

Locked = Mapping[str, Check] | None


def locked_files(tests: Locked, suffixes: tuple[str, ...]) -> list[str] | None:
    if tests is None:
        return None
    return sorted({check["file"] for check in tests.values() if check["file"].endswith(suffixes)})


def criteria_by_test(tests: Locked, found: Iterable[str]) -> dict[str, list[str]]:
    """Those among the ids found that count, in their order."""
    ids = list(found)
    if tests is None:
        return {name: [] for name in ids}
    criteria = {name: list(tests[name]["criteria"]) for name in ids if name in tests}
    if declared := {name: check for name, check in tests.items() if check.get("declared")}:
        index = Index(Case(name, *name.partition("::")[::2], "passed") for name in ids)
        for name, check in declared.items():
            for case in index.matching(name):
                criteria.setdefault(case.id, []).extend(check["criteria"])
    return {name: criteria[name] for name in ids if name in criteria}
