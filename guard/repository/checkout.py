"""A throw-away copy of the project as one commit had it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from goldguard.core import layout
from goldguard.core.copying import copy_submodules, link_installed
from goldguard.core.git import git, git_paths, git_text
from goldguard.core.project import Project


@contextmanager
def project_copy(project: Project, *, commit: str) -> Iterator[Project]:
    """Check out the commit, to be read and not to be run.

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
        link_installed(project, top, new_top, [*files, str(root.relative_to(top) / "_")])
        yield Project(new_root)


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
