"""Calling Spec Kit's own CLI, without letting it lose what a person wrote."""

import io
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, read_text, write_atomic

HOOKS_FILE = ".specify/extensions.yml"
_TIMEOUT = 120


class SpecifyFailed(Exception):
    """Holds what the CLI said."""


def find_specify(root: Path) -> str | None:
    folders = [str(root / ".venv/bin"), os.environ.get("PATH", ""), str(Path(sys.executable).parent)]
    return shutil.which("specify", path=os.pathsep.join(filter(None, folders)))


def specify(root: Path, *arguments: str) -> None:
    import sh

    environment = os.environ | {"SPECIFY_INIT_DIR": str(root), "NO_COLOR": "1", "COLUMNS": "1000"}
    line = f"`specify {' '.join(arguments[:2])}`"
    try:
        sh.Command(find_specify(root) or "specify")(
            *arguments, _cwd=str(root), _env=environment, _tty_out=False, _in=iter([]), _timeout=_TIMEOUT
        )
    except sh.ErrorReturnCode as error:
        said = " ".join((error.stdout + error.stderr).decode(errors="replace").split())
        raise SpecifyFailed(f"{line} failed: {said[-600:]}") from None
    except (sh.TimeoutException, sh.ForkException):
        raise SpecifyFailed(f"{line} did not start, or did not end within {_TIMEOUT} seconds.") from None


def register_for(root: Path, others: list[str], default: str) -> None:
    """Spec Kit writes an extension's commands only for its default agent, so each takes a turn as that."""
    # A change of default also rewrites the core scripts, and their permissions with them.
    modes = {path: path.stat().st_mode for path in (root / ".specify/scripts").rglob("*") if path.is_file()}
    try:
        for integration in others:
            specify(root, "integration", "use", integration)
    finally:
        specify(root, "integration", "use", default)
        for path in filter(Path.exists, modes):
            path.chmod(modes[path])


@contextmanager
def comments_kept(root: Path) -> Iterator[None]:
    """Spec Kit writes extensions.yml anew, without its comments, and as empty if it cannot read it."""
    path, yaml = root / HOOKS_FILE, YAML()
    yaml.preserve_quotes = True
    before = read_text(path) if path.exists() else ""
    newline = "\r\n" if before and "\r\n" in read_exact(path) else "\n"
    try:
        document = yaml.load(before)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            "is not valid YAML.", "Mend it, and try again.", path, mark and mark.line + 1
        ) from None
    try:
        yield
    finally:
        if "#" in before and path.exists() and (after := read_text(path)) != before:
            merged = io.StringIO()
            yaml.dump(_updated(document, yaml.load(after)), merged)
            # A comment that hung on a removed item moves to the top.
            comments = re.findall(r"(?:^|\s)(#.*)", before)
            lost = "".join(f"{comment}\n" for comment in comments if comment not in merged.getvalue())
            write_atomic(path, (lost + merged.getvalue()).replace("\n", newline))


def _updated(old: Any, new: Any) -> Any:
    """The new values in the old containers, which carry the comments."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in [key for key in old if key not in new]:
            del old[key]
        for key in new:
            old[key] = _updated(old.get(key), new[key])
    elif isinstance(old, list) and isinstance(new, list):
        for at in reversed([at for at, item in enumerate(old) if item not in new]):
            del old[at]
        for at, item in enumerate(new):
            if item not in old:
                old.insert(at, item)
    return old if old == new else new
