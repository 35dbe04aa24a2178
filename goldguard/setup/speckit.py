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
from ruamel.yaml.representer import RoundTripRepresenter, SafeRepresenter

from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, read_text, write_atomic

HOOKS_FILE = ".specify/extensions.yml"
_TIMEOUT = 120


class SpecifyFailed(Exception):
    """A failure of the CLI, with what it said."""


class _AsSpecKitWrites(RoundTripRepresenter):
    """A representer that spells out `null`."""


_AsSpecKitWrites.add_representer(type(None), SafeRepresenter.represent_none)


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
    """Make each agent the default in turn, since Spec Kit writes commands only for that one."""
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
def edits_kept(root: Path) -> Iterator[None]:
    """Put back the comments and changes that Spec Kit drops when it writes extensions.yml anew."""
    path = root / HOOKS_FILE
    before = read_exact(path) if path.exists() else ""
    try:
        _yaml().load(before)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark and mark.line + 1
        raise InputError("is not valid YAML.", "Mend it, and try again.", path, line) from None
    try:
        yield
    finally:
        if before and path.exists():
            write_atomic(path, _merged(before, read_text(path)))


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width, yaml.Representer = True, 10_000, _AsSpecKitWrites
    return yaml


def _merged(before: str, after: str) -> str:
    yaml, text, merged = _yaml(), before.replace("\r\n", "\n"), io.StringIO()
    document = _updated(yaml.load(text), yaml.load(after))
    if document == yaml.load(text):
        return before
    yaml.dump(document, merged)
    # A comment that hung on a removed item moves to the top.
    comments = re.findall(r"(?:^|\s)(#.*)", text)
    lost = "".join(f"{comment}\n" for comment in comments if comment not in merged.getvalue())
    return (lost + merged.getvalue()).replace("\n", "\r\n" if text != before else "\n")


def _updated(old: Any, new: Any) -> Any:
    """The new values in the old containers, which carry the comments."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in [key for key in old if key not in new]:
            del old[key]
        for key in new:
            old[key] = _updated(old.get(key), new[key])
    elif isinstance(old, list) and isinstance(new, list):
        had, has = list(map(_identity, old)), list(map(_identity, new))
        for at in reversed([at for at, item in enumerate(had) if item not in has]):
            del old[at]
        for at, item in enumerate(has):
            if item not in had:
                old.insert(at, new[at])
    elif old != new:
        return new
    return old


def _identity(item: object) -> object:
    """What tells hooks apart, so that one that is there stays as a person set it, even disabled."""
    return (item.get("extension"), item.get("command")) if isinstance(item, dict) else item
