"""Which files make up the project under test."""

import os
from pathlib import Path

from goldguard.core import layout
from goldguard.core.git import GitError, git_paths
from goldguard.core.light.disk import NOT_SOURCE as NOT_SOURCE


def project_files(root: Path) -> list[str]:
    """Paths from the root: those that git tracks or would add, and all of them outside a repository."""
    paths = _known_to_git(root) or _walked(root)
    return sorted(
        {path for path in paths if NOT_SOURCE.isdisjoint(path.split("/")) and (root / path).is_file()}
    )


def code_files(root: Path) -> list[str]:
    """The project's files without Spec Kit's own."""
    return [
        path
        for path in project_files(root)
        if not path.startswith((layout.SPECS + "/", layout.SPECIFY + "/"))
    ]


def _known_to_git(root: Path) -> list[str]:
    if layout.git_folder(str(root)) is None:
        return []
    try:
        return git_paths(root, "ls-files", "--cached", "--others", "--exclude-standard")
    except GitError:
        # Such as a checkout that belongs to another user, as in many CI containers.
        return []


def _walked(root: Path) -> list[str]:
    paths = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in NOT_SOURCE]
        paths += [os.path.relpath(os.path.join(folder, name), root) for name in names]
    return paths
