"""Which files make up the project under test."""

import os
from pathlib import Path

from goldguard.core import layout
from goldguard.core.git import GitError, git_paths
from goldguard.core.light.disk import NOT_SOURCE


def project_files(root: Path) -> list[str]:
    """Paths from the root: those that git tracks or would add, and all of them outside a repository."""
    paths = _known_to_git(root) or [str(path.relative_to(root)) for path in files_in(root)]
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


def files_in(folder: Path) -> list[Path]:
    """The files and links below the folder, without what is installed or generated. No link is followed."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in NOT_SOURCE]
        found += [Path(parent, name) for name in [*names, *folders]]
    return sorted(path for path in found if path.is_symlink() or path.is_file())
