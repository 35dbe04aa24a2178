"""Python runs a cached file in place of the source beside it, and no lock or review sees that file."""

import os
from pathlib import Path

from goldguard.core import layout
from goldguard.core.git import GitError, git_paths
from goldguard.guard.source.disk import Disk


def cleared_of_bytecode(root: Path) -> bool:
    """Delete the project's own caches. False if one has to stay, since git tracks it or it is read-only.

    Telling Python to pass over all caches would have it compile every installed library on each run.
    """
    caches = [
        root / folder / "__pycache__"
        for folder, names in Disk(root).walk(hidden=True).items()
        if "__pycache__" in names
    ]
    if not caches:
        return True
    try:
        if layout.git_folder(str(root)) and git_paths(root, "ls-files", "--", "*.pyc"):
            return False
        for cache in caches:
            if cache.is_symlink():
                return False
            for compiled in cache.glob("*.pyc"):
                os.unlink(compiled)
    except (OSError, GitError):
        return False
    return True
