"""A throw-away copy of the project, in which tests and programs use the copy's own code."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from goldguard.core import layout
from goldguard.core.copying import copy_over, copy_submodules, import_folders, link_installed
from goldguard.core.errors import InputError
from goldguard.core.git import git, git_paths, git_text
from goldguard.core.project import Project
from goldguard.core.removal import remove_tree


@dataclass(frozen=True)
class Copy:
    """The copy as a project, and the variables that its programs need on top of ours."""

    project: Project
    env: dict[str, str]


@contextmanager
def project_copy(
    project: Project, *, commit: str, overlay: Iterable[str] = (), remove: Iterable[str] = ()
) -> Iterator[Copy]:
    """Check out the commit. `overlay` paths come from the work tree; `remove` ones go.

    The whole repository is copied, since a project in a subfolder may need its neighbours.
    """
    root = project.root.resolve()
    top = Path(layout.repository_top(str(root)))
    with tempfile.TemporaryDirectory(prefix="goldguard-copy-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        new_top = scratch / "tree" / (top.name or "project")
        new_root = new_top / root.relative_to(top)
        (new_root / layout.SPECIFY).mkdir(parents=True)
        files = _check_out(top, commit, new_top, scratch)
        for path in overlay:
            copy_over(root / path, _inside(new_root, path))
        for path in remove:
            remove_tree(_inside(new_root, path))
        link_installed(project, top, new_top, [*files, str(root.relative_to(top) / "_")])
        yield Copy(Project(new_root), _variables(project, top, new_top, new_root, scratch))


def _check_out(top: Path, commit: str, target: Path, scratch: Path) -> list[str]:
    """Write the commit's files, by an index of our own: `git archive` would follow export-ignore."""
    own = {"GIT_INDEX_FILE": str(scratch / "index")}
    whole = f"-c core.sparseCheckout=false -c core.splitIndex=false -c core.hooksPath={os.devnull}".split()
    tree = git_text(top, "rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")
    git(top, *whole, "read-tree", tree, env=own)
    git(top, *whole, "checkout-index", "--all", "--force", f"--prefix={target}/", env=own)
    files = git_paths(top, "ls-tree", "-r", "--name-only", tree)
    copy_submodules(top, target, files)
    return files


def _inside(root: Path, path: str) -> Path:
    """Refuse a path that leads out of the copy, as through a link: we would change the original."""
    place = root / path
    if place.name == ".." or not place.parent.resolve().is_relative_to(root):
        raise InputError(f"'{path}' leads out of the project.", "Name a path inside it.")
    return place


def _variables(project: Project, top: Path, new_top: Path, new_root: Path, scratch: Path) -> dict[str, str]:
    stated = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    places = [*import_folders(project, top, new_top, scratch / "packages"), *filter(None, stated)]
    # `uv run` would install the copy into the environment that it shares with the original.
    env = {"UV_NO_SYNC": "1"}
    if places:
        env["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(places))
    if "SPECIFY_INIT_DIR" in os.environ:
        env["SPECIFY_INIT_DIR"] = str(new_root)
    return env
