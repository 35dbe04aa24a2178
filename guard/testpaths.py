"""Which paths count as tests, by the same rules as the hook."""

import re
from functools import lru_cache

from goldguard.core.project import Project
from goldguard.guard.hook.patterns import looks_like_a_test, stated_pattern


def is_test_path(project: Project, path: str) -> bool:
    """By the project's own pattern if it states one, else by custom."""
    pattern = _pattern(project)
    return bool(re.search(pattern, path)) if pattern else looks_like_a_test(path)


@lru_cache(maxsize=8)
def _pattern(project: Project) -> str:
    return stated_pattern(str(project.root))[0]
