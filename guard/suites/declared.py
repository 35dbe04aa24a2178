"""The tests that a source file declares, read without running it."""

import re
from dataclasses import replace
from pathlib import Path

from goldguard.guard.languages.base import DeclaredTest
from goldguard.guard.languages.registry import language_of
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites.disclaimers import without_disclaimers
from goldguard.guard.suites.results import Case


def declared_tests(root: Path, file: str) -> list[DeclaredTest]:
    """The file's tests, or none for a language that we cannot read."""
    return list(language_of(file).declared_tests(Disk(root), file))


def with_declarations(root: Path, cases: list[Case], with_comments: bool = True) -> list[Case]:
    """The cases with what only their source shows: the comment above, and a mark that they are to fail."""
    by_file = {
        file: declared_tests(root, file)
        if with_comments or language_of(file).passes_expected_failures
        else []
        for file in {case.file for case in cases}
    }
    known = {(file, test.name): test for file, tests in by_file.items() for test in tests}
    computed = {file: [test for test in tests if test.pattern] for file, tests in by_file.items()}

    def by_pattern(case: Case) -> DeclaredTest | None:
        name = re.sub(r" #\d+$", "", case.name)
        fitting = [test for test in computed[case.file] if re.fullmatch(test.pattern, name, re.DOTALL)]
        return fitting[0] if len({(test.comment, test.disabled) for test in fitting}) == 1 else None

    def completed(case: Case) -> Case:
        language = language_of(case.file)
        if (test := known.get((case.file, language.declared_name(case.name))) or by_pattern(case)) is None:
            return case
        if test.disabled == "xfail" and case.outcome == "passed" and language.passes_expected_failures:
            case = replace(case, outcome="skipped", message="expected to fail")
        return replace(case, title=f"{case.title} {without_disclaimers(test.comment)}".strip())

    return [completed(case) for case in cases]
