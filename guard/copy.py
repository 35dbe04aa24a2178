"""A throw-away copy of the project, in which tests and programs use the copy's own code."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from goldguard.core import layout
from goldguard.core.child import Launch, Limits
from goldguard.core.environment import child_environment, project_python
from goldguard.core.errors import InputError
from goldguard.core.git import git, git_paths, git_text
from goldguard.core.project import Project
from goldguard.core.supervisor import run_alone
from goldguard.core.tree import project_files

_ENVIRONMENTS = (".venv", "venv")
# Where the interpreter imports from. An editable install adds to the path, or keeps a table in a finder.
_IMPORT_PLACES = """
import json, os, sys
tables = [vars(module).get("MAPPING") for name, module in list(sys.modules.items()) if "__editable__" in name]
print(json.dumps([sys.path[1:], {name: path for table in tables for name, path in (table or {}).items()}]))
"""


@dataclass(frozen=True)
class Copy:
    """`env` holds only the variables to add."""

    project: Project
    env: dict[str, str]


@contextmanager
def project_copy(
    project: Project, *, commit: str | None = None, overlay: Iterable[str] = (), remove: Iterable[str] = ()
) -> Iterator[Copy]:
    """Copy the commit, or else the work tree. `overlay` paths come from the work tree; `remove` ones go.

    The whole repository is copied, since a project in a subfolder may need its neighbours.
    """
    root = project.root.resolve()
    in_git = layout.git_folder(str(root)) is not None
    top = Path(git_text(root, "rev-parse", "--show-toplevel")).resolve() if in_git or commit else root
    with tempfile.TemporaryDirectory(prefix="goldguard-copy-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        new_top = scratch / "tree" / (top.name or "project")
        new_root = new_top / root.relative_to(top)
        (new_root / layout.SPECIFY).mkdir(parents=True)
        files = _check_out(top, commit, new_top, scratch) if commit else _copy_work_tree(top, new_top)
        for path in overlay:
            _take(root / path, _inside(new_root, path))
        for path in remove:
            _delete(_inside(new_root, path))
        _link_installed(project, top, new_top, [*files, str(root.relative_to(top) / "_")])
        yield Copy(Project(new_root), _variables(project, top, new_top, new_root, scratch))


def _check_out(top: Path, commit: str, target: Path, scratch: Path) -> list[str]:
    """Through an index of our own. `git archive` would leave out what is marked export-ignore."""
    own = {"GIT_INDEX_FILE": str(scratch / "index")}
    whole = (
        "-c",
        "core.sparseCheckout=false",
        "-c",
        "core.splitIndex=false",
        "-c",
        f"core.hooksPath={os.devnull}",
    )
    tree = git_text(top, "rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")
    git(top, *whole, "read-tree", tree, env=own)
    git(top, *whole, "checkout-index", "--all", "--force", f"--prefix={target}/", env=own)
    files = git_paths(top, "ls-tree", "-r", "--name-only", tree)
    _copy_submodules(top, target, files)
    return files


def _copy_work_tree(top: Path, target: Path) -> list[str]:
    files = project_files(top)
    if layout.git_folder(str(top)):
        listed = git_paths(top, "ls-files", "--cached", "--others", "--exclude-standard")
        files += [path for path in listed if (top / path).is_symlink() and (top / path).is_dir()]
        _copy_submodules(top, target, listed)
    for path in files:
        _take(top / path, target / path)
    return files


def _copy_submodules(top: Path, target: Path, paths: list[str]) -> None:
    for path in paths:
        if os.path.exists(f"{top}/{path}/.git") and not (top / path).is_symlink():
            _copy_work_tree(top / path, target / path)


def _inside(root: Path, path: str) -> Path:
    """Refuse a path that leads out of the copy, as through a link: we would change the original."""
    place = root / path
    if place.name == ".." or not place.parent.resolve().is_relative_to(root):
        raise InputError(f"'{path}' leads out of the project.", "Name a path inside it.")
    return place


def _take(source: Path, target: Path) -> None:
    _delete(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    elif os.path.lexists(source):
        shutil.copy(source, target, follow_symlinks=False)


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _link_installed(project: Project, top: Path, new_top: Path, files: list[str]) -> None:
    folders = {
        parent for path in {os.path.dirname(path) for path in files} for parent in Path(path, "_").parents
    }
    environments = [folder / name for folder in folders for name in _ENVIRONMENTS]
    if "/" in (stated := project.settings.python or ""):
        home = Path(os.path.abspath(project.root.resolve() / stated)).parent.parent
        environments += [home.relative_to(top)] if home.is_relative_to(top) else []
    for path in environments:
        if (top / path).is_dir() and not os.path.lexists(new_top / path):
            (new_top / path).parent.mkdir(parents=True, exist_ok=True)
            (new_top / path).symlink_to(top / path)
    for path in (folder / "node_modules" for folder in folders):
        if (top / path).is_dir() and not os.path.lexists(new_top / path):
            _link_packages(top / path, new_top / path, top, new_top)


def _link_packages(source: Path, target: Path, top: Path, new_top: Path) -> None:
    """Package by package: a workspace's link must lead into the copy, and caches must stay in it."""
    target.mkdir(parents=True)
    for entry in source.iterdir():
        real = entry.resolve()
        if entry.name.startswith("@") and entry.is_dir():
            _link_packages(entry, target / entry.name, top, new_top)
        elif real.is_relative_to(top) and "node_modules" not in real.relative_to(top).parts:
            (target / entry.name).symlink_to(new_top / real.relative_to(top))
        elif not entry.name.startswith((".vite", ".cache")):
            (target / entry.name).symlink_to(entry)


def _variables(project: Project, top: Path, new_top: Path, new_root: Path, scratch: Path) -> dict[str, str]:
    """Python looks in PYTHONPATH before it asks an editable install."""

    def in_copy(place: str) -> Path | None:
        real = Path(place).resolve()
        is_own = real.is_relative_to(top) and not any("-packages" in part for part in real.parts)
        return new_top / real.relative_to(top) if is_own else None

    folders, packages = _import_places(project)
    links = scratch / "packages"
    links.mkdir()
    for name, place in packages.items():
        if (moved := in_copy(place)) and "." not in name:
            suffix = "" if moved.is_dir() else ".py"
            (links / (name + suffix)).symlink_to(str(moved).removesuffix(".py") + suffix)
    stated = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    places = [*filter(None, map(in_copy, folders)), *([links] if packages else []), *filter(None, stated)]
    # `uv run` would install the copy into the environment that it shares with the original.
    env = {"UV_NO_SYNC": "1"}
    if places:
        env["PYTHONPATH"] = os.pathsep.join(map(str, dict.fromkeys(places)))
    if "SPECIFY_INIT_DIR" in os.environ:
        env["SPECIFY_INIT_DIR"] = str(new_root)
    return env


def _import_places(project: Project) -> tuple[list[str], dict[str, str]]:
    if python := project_python(project.root, project.settings.python):
        launch = Launch([python, "-c", _IMPORT_PLACES], project.root, child_environment(python), Limits(60))
        if (finished := run_alone(launch)).status == 0:
            folders, packages = json.loads(finished.stdout.splitlines()[-1])
            return folders, packages
    return [], {}
