"""git's index, entry by entry, so that what the user has staged is never rewritten with it."""

import hashlib
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from goldguard.core.git import git, git_paths, git_text

# By path from the project's root: `MODE BLOB STAGE`, of which a file with a conflict has several.
Entries = dict[str, list[str]]

_INTENT_TO_ADD = ["intent to add"]
_EMPTY_BLOBS = [
    hashlib.new(name, b"blob 0\0", usedforsecurity=False).hexdigest() for name in ("sha1", "sha256")
]


def index_entries(root: Path) -> Entries:
    entries: Entries = {}
    lines = git_paths(root, "ls-files", "--stage")
    for line in lines:
        entry, _, name = line.partition("\t")
        entries.setdefault(name, []).append(entry)
    # `git add --intent-to-add` leaves an empty blob, which only a diff tells from that of an empty file.
    if not any(blob in line for line in lines for blob in _EMPTY_BLOBS):
        return entries
    announced = git_paths(root, "diff-files", "--name-only", "--relative", "--diff-filter=A")
    return entries | dict.fromkeys(announced, _INTENT_TO_ADD)


def tree_entries(root: Path, commit: str) -> Entries:
    lines = (line.partition("\t") for line in git_paths(root, "ls-tree", "-r", commit))
    return {name: ["{0} {2} 0".format(*entry.split())] for entry, _, name in lines}


def stage(root: Path, names: Collection[str]) -> None:
    git(root, "update-index", "--add", "--replace", "-z", "--stdin", stdin=nul_separated(names))


def replace_entries(root: Path, names: Collection[str], expected: Entries, wanted: Entries) -> None:
    """Replace the entries that are still as expected. Any other was staged by someone else since."""
    names = [name for name in names if expected.get(name) != wanted.get(name)]
    now = index_entries(root) if names else {}
    if changed := {name: wanted.get(name, []) for name in names if now.get(name) == expected.get(name)}:
        _write(root, changed)


def _write(root: Path, entries: Mapping[str, list[str]]) -> None:
    prefix = git_text(root, "rev-parse", "--show-prefix")
    announced = [name for name in entries if entries[name] == _INTENT_TO_ADD]
    lines = [f"{entry}\t{prefix}{name}" for name in entries.keys() - announced for entry in entries[name]]
    git(root, "update-index", "--force-remove", "-z", "--stdin", stdin=nul_separated(entries))
    git(root, "update-index", "-z", "--index-info", stdin=nul_separated(lines))
    if announced:
        git(root, "--literal-pathspecs", "add", "--intent-to-add", "--force", "--", *announced)


def nul_separated(lines: Collection[str]) -> bytes:
    return b"".join(os.fsencode(line) + b"\0" for line in sorted(lines))
