"""Copying a project's work tree, so that tests and programs in the copy use the copy's own code."""

import os
import shutil
from pathlib import Path

from goldguard.core import layout
from goldguard.core.environment import project_python
from goldguard.core.own_code import ask_python
from goldguard.core.project import Project
from goldguard.core.removal import remove_tree
from goldguard.core.tree import listed_by_git, project_files

_ENVIRONMENTS = (".venv", "venv")


def copy_work_tree(top: Path, target: Path) -> list[str]:
    files = project_files(top)
    if layout.git_folder(str(top)):
        listed = listed_by_git(top)
        files += [path for path in listed if (top / path).is_symlink() and (top / path).is_dir()]
        copy_submodules(top, target, listed)
    for path in files:
        copy_over(top / path, target / path)
    return files


def copy_submodules(top: Path, target: Path, paths: list[str]) -> None:
    for path in paths:
        if os.path.exists(f"{top}/{path}/.git") and not (top / path).is_symlink():
            copy_work_tree(top / path, target / path)


def copy_over(source: Path, target: Path) -> None:
    """Replace the target by a copy of the source, be that a file, a link or a folder."""
    remove_tree(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        shutil.copytree(source, target, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    elif os.path.lexists(source):
        shutil.copy2(source, target, follow_symlinks=False)


def link_installed(project: Project, top: Path, new_top: Path, files: list[str]) -> None:
    folders = {parent for path in set(map(os.path.dirname, files)) for parent in Path(path, "_").parents}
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
    """Link each package by itself: a workspace's link must lead into the copy, and caches stay in it."""
    target.mkdir(parents=True)
    for entry in source.iterdir():
        real = entry.resolve()
        if entry.name.startswith("@") and entry.is_dir():
            _link_packages(entry, target / entry.name, top, new_top)
        elif real.is_relative_to(top) and "node_modules" not in real.relative_to(top).parts:
            (target / entry.name).symlink_to(new_top / real.relative_to(top))
        elif not entry.name.startswith((".vite", ".cache")):
            (target / entry.name).symlink_to(entry)


def import_folders(project: Project, top: Path, new_top: Path, links: Path) -> list[str]:
    """What PYTHONPATH needs to lead into the copy. Python looks there before it asks an editable install."""

    def in_copy(place: str) -> Path | None:
        real = Path(place).resolve()
        is_own = real.is_relative_to(top) and not any("-packages" in part for part in real.parts)
        return new_top / real.relative_to(top) if is_own else None

    installed = ask_python(project.root, project_python(project.root, project.settings.python))
    links.mkdir()
    for name, place in installed.editable.items():
        if (moved := in_copy(place)) and "." not in name:
            suffix = "" if moved.is_dir() else ".py"
            (links / (name + suffix)).symlink_to(str(moved).removesuffix(".py") + suffix)
    folders = [str(moved) for place in installed.path if (moved := in_copy(place))]
    return [*folders, str(links)] if installed.editable else folders


def write_version(original: Path, path: Path, content: bytes, modified: int) -> None:
    """Write a file that stands in for the original, with its mode and the given time."""
    path.write_bytes(content)
    path.chmod((original.stat().st_mode if original.exists() else 0) | 0o600)
    os.utime(path, (modified, modified))
