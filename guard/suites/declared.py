"""The tests that a source file declares, read without running it."""

from dataclasses import replace
from pathlib import Path

from goldguard.guard.languages.base import DeclaredTest
from goldguard.guard.languages.registry import language_of
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites.results import Case


def declared_tests(root: Path, file: str) -> list[DeclaredTest]:
    """The file's tests, or none for a language that we cannot read."""
    return list(language_of(file).declared_tests(Disk(root), file))


def with_declarations(root: Path, cases: list[Case]) -> list[Case]:
    """The cases with what only their source shows: the comment above, and a mark that they are to fail."""
    known = {
        (file, test.name): test
        for file in {case.file for case in cases}
        for test in declared_tests(root, file)
    }

    def completed(case: Case) -> Case:
        language = language_of(case.file)
        if (test := known.get((case.file, language.declared_name(case.name)))) is None:
            return case
        if test.disabled == "xfail" and case.outcome == "passed" and language.passes_expected_failures:
            case = replace(case, outcome="skipped", message="expected to fail")
        return replace(case, title=f"{case.title} {test.comment}".strip())

    return [completed(case) for case in cases]
