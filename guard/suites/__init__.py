"""Running a project's test suites, and reading its tests."""

from goldguard.core.testpaths import is_test_path
from goldguard.guard.suites.commands import suite_commands
from goldguard.guard.suites.declared import declared_tests
from goldguard.guard.suites.references import Index, matching
from goldguard.guard.suites.results import Case, Problem, SuiteRun
from goldguard.guard.suites.running import run_suites
from goldguard.guard.suites.support import support_files

__all__ = [
    "Case",
    "Index",
    "Problem",
    "SuiteRun",
    "declared_tests",
    "is_test_path",
    "matching",
    "run_suites",
    "suite_commands",
    "support_files",
]
