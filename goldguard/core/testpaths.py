"""Which paths count as tests, by the same rules as the hook."""

import re
from functools import lru_cache

from goldguard.core.filetypes import is_among_tests
from goldguard.core.light.stated_tests import stated_pattern
from goldguard.core.project import Project


def is_test_path(project: Project, path: str) -> bool:
    """True for a test's path, by the project's own pattern if it states one, else by custom."""
    pattern = _pattern(project)
    return bool(re.search(pattern, path)) if pattern else is_among_tests(path)


@lru_cache(maxsize=8)
def _pattern(project: Project) -> str:
    return stated_pattern(str(project.root))[0]
