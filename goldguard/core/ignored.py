"""Files that are no part of a project: those that git ignores, and those that editors and tools leave."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from goldguard.core import layout
from goldguard.core.git import git

_LEFTOVER = re.compile(
    r"(?:^|/)(?:\.(?:idea|vscode|vs|history|ipynb_checkpoints|(?:pytest|mypy|ruff)_cache)(?:/|$)"
    r"|(?:\.DS_Store|(?:eh)?thumbs\.db|desktop\.ini|\.directory|\.[#_][^/]*|#[^/]*#|~\$[^/]*|\.~lock\.[^/]*)$)"
    r"|(?:~|\.(?:sw[a-px]|orig|rej|bak|tmp|iml|kate-swp)|:Zone\.Identifier|___jb_(?:tmp|old)___)$",
    re.IGNORECASE,
)


def looks_left_over(name: str) -> bool:
    """True for the name of a swap file, a backup, or an editor's or a file manager's own data."""
    return _LEFTOVER.search(name) is not None


def leftovers(root: Path, names: Collection[str]) -> set[str]:
    """The files that look left over and that git ignores. One that git would commit may be meant."""
    return ignored_by_git(root, [name for name in names if looks_left_over(name)])


def ignored_by_git(root: Path, names: Collection[str]) -> set[str]:
    """The names that git does not track and would not add, whether or not they exist."""
    asked = [name for name in names if _is_in_repository(root, name)]
    if not asked or layout.git_folder(str(root)) is None:
        return set()
    listing = b"".join(os.fsencode(f"./{name}\0") for name in asked)
    found = git(root, "check-ignore", "--stdin", "-z", stdin=listing, ok=(0, 1))
    return {os.fsdecode(name)[2:] for name in found.split(b"\0") if name}


def committable(root: Path, names: Collection[str]) -> set[str]:
    return {name for name in names if _is_in_repository(root, name)} - ignored_by_git(root, names)


def _is_in_repository(root: Path, name: str) -> bool:
    """Whether the path stays inside the project, and leads neither through a link nor into a submodule."""
    folders = [root / folder for folder in Path(name).parents[:-1]]
    return ".." not in name.split("/") and not any(
        os.path.islink(folder) or os.path.lexists(folder / ".git") for folder in folders
    )
