import pytest

from goldguard.core.project import Project
from goldguard.guard.suites import run_suites
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def run(project):
    """Write the files, and run the project's one suite."""

    def run_suite(tree, command=None, **options):
        project.write(tree | ({".specify/goldguard.yml": {"test_cmd": command}} if command else {}))
        (suite,) = run_suites(Project(project.root), **options)
        return suite

    return run_suite
