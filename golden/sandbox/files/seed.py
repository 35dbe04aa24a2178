"""A fixture's `fs/` and `fs_expected/`: checked, listed and copied."""

import os
import shutil
from pathlib import Path

from goldguard.core.errors import InputError
from goldguard.core.ignored import leftovers
from goldguard.golden.comparison.matchers import has_matcher
from goldguard.golden.model.records import Tree
from goldguard.golden.sandbox.files.tree import MAX_MATCHED_BYTES, list_tree
from goldguard.golden.sandbox.jsonfile import parsed_or, read_json
from goldguard.golden.sandbox.protocol import STAYS_INSIDE

# Git keeps no empty folder, so an empty file of this name stands for one.
PLACEHOLDER = ".gitkeep"


def is_os_metadata(path: str) -> bool:
    return os.path.basename(path) in (".DS_Store", "Thumbs.db")


def without_placeholders(tree: Tree) -> Tree:
    return {
        path: entry
        for path, entry in tree.items()
        if not (os.path.basename(path) == PLACEHOLDER and entry.get("size") == 0)
    }


def read_seed(top: Path) -> Tree:
    if top.is_symlink() or not top.is_dir():
        remedy = STAYS_INSIDE if top.is_symlink() else "Put the files in it."
        raise InputError("must be a folder.", remedy, top)
    tree = list_tree(top, is_os_metadata)
    # The lock passes over these, so they must decide nothing.
    left = leftovers(top, tree)
    tree = {
        path: entry for path, entry in tree.items() if left.isdisjoint([path, *map(str, Path(path).parents)])
    }
    for path, entry in tree.items():
        if entry["kind"] == "unread":
            remedy = "A fixture holds readable files, folders and links, within the limits."
            raise InputError(f"cannot be used: {entry['why']}.", remedy, top / path)
        if entry["kind"] == "link" and _leads_out(top, path, entry["target"]):
            raise InputError(f"is a link that leads outside {top.name}/.", STAYS_INSIDE, top / path)
    return without_placeholders(tree)


def read_expected_files(top: Path) -> Tree:
    """The expected tree. A file that is JSON with a matcher in it is compared as a value."""
    tree = read_seed(top)
    for path, entry in tree.items():
        if entry["kind"] == "file" and entry["size"] <= MAX_MATCHED_BYTES:
            text = entry["text"] if "text" in entry else (top / path).read_bytes().decode(errors="replace")
            if '"$' in text and has_matcher(parsed_or(text, None)):
                file = read_json(top / path)
                file.check_matchers()
                entry["matcher"] = file.value
    return tree


def copy_seed(top: Path, tree: Tree, copy: Path) -> None:
    """Copy the tree with the modes of a git checkout, so that every machine starts alike."""
    copy.mkdir(parents=True)
    for path, entry in tree.items():
        if entry["kind"] == "folder":
            (copy / path).mkdir()
        elif entry["kind"] == "link":
            (copy / path).symlink_to(entry["target"])
        else:
            shutil.copyfile(top / path, copy / path)
            (copy / path).chmod(0o755 if (top / path).stat().st_mode & 0o100 else 0o644)


def _leads_out(top: Path, path: str, target: str) -> bool:
    as_written = os.path.normpath(os.path.join(os.path.dirname(path), target))
    if os.path.isabs(as_written) or as_written.split(os.sep)[0] == os.pardir:
        return True
    return not Path(os.path.realpath(top / path)).is_relative_to(top.resolve())
