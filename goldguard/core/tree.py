"""Which files make up the project under test."""

import os
from pathlib import Path

from goldguard.core import layout
from goldguard.core.digests import Stamp, stamp_of
from goldguard.core.git import GitError, git_paths
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.memory import until_a_change

_SPEC_KIT = (layout.SPECS + "/", layout.SPECIFY + "/")


@until_a_change
def listed_by_git(root: Path) -> list[str]:
    """The paths that git tracks or would add. Some may be gone, and some be links or submodules."""
    return git_paths(root, "ls-files", "--cached", "--others", "--exclude-standard")


@until_a_change
def stamped_files(root: Path) -> dict[str, Stamp]:
    """The project's files in order, each with its stamp from the disk, so that index flags hide nothing."""
    paths = _known_to_git(root) or [str(path.relative_to(root)) for path in files_in(root)]
    sources, folder = (path for path in sorted(paths) if NOT_SOURCE.isdisjoint(path.split("/"))), f"{root}/"
    return {path: stamp for path in sources if (stamp := stamp_of(folder + path))}


def project_files(root: Path) -> list[str]:
    """Paths from the root: those that git tracks or would add, and all of them outside a repository."""
    return list(stamped_files(root))


@until_a_change
def stamped_code(root: Path) -> dict[str, Stamp]:
    """The project's files without Spec Kit's own."""
    return {path: stamp for path, stamp in stamped_files(root).items() if not path.startswith(_SPEC_KIT)}


def code_files(root: Path) -> list[str]:
    return list(stamped_code(root))


def _known_to_git(root: Path) -> list[str]:
    if layout.git_folder(str(root)) is None:
        return []
    try:
        return listed_by_git(root)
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
