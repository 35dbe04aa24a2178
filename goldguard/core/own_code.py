"""Making Python run the checkout's code, where its environment holds another copy of it.

That is so after `pip install .` without `-e`, and in a worktree that borrows the main checkout's environment.
"""

import json
import os
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

from goldguard.core.child import Launch, Limits, run_now
from goldguard.core.environment import child_environment

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_PACKAGES = sys.stdlib_module_names | {"tests", "test", "setup", "conftest", "noxfile", "tasks"}
_WHERE_INSTALLED = """
import sys
del sys.path[0]
import importlib.util, json
specs = {name: importlib.util.find_spec(name) for name in sys.argv[1:]}
print(json.dumps({name: spec.origin for name, spec in specs.items() if spec and spec.has_location}))
"""


def project_environment(root: Path, python: str | None, changing: Collection[str] = ()) -> dict[str, str]:
    """`child_environment`, with the checkout first on Python's path if an installed copy differs from it.

    A copy differs too if it holds one of the files that are `changing`.
    """
    env = child_environment(python)
    installed = _installed_copies(root, python) if python else {}
    folders = {
        str(own.parent)
        for own, other in installed.items()
        if any((root / name).is_relative_to(own) for name in changing) or _differs(own, other)
    }
    if folders:
        env["PYTHONPATH"] = os.pathsep.join([*sorted(folders), *filter(None, [env.get("PYTHONPATH")])])
    return env


@cache
def _installed_copies(root: Path, python: str) -> dict[Path, Path]:
    """From each package or module of the project to the place outside it that Python would take it from."""
    if not any((root / name).is_file() for name in _MANIFESTS):
        return {}
    candidates = [path for folder in (root, root / "src") for path in folder.glob("*")]
    own = {
        path.stem: path
        for path in candidates
        if path.stem.isidentifier()
        and path.stem not in _NOT_PACKAGES
        and (path.suffix == ".py" or (path / "__init__.py").is_file())
    }
    if not own:
        return {}
    launch = Launch([python, "-c", _WHERE_INSTALLED, *own], root, child_environment(python), Limits(60))
    finished = run_now(launch)
    origins = (
        json.loads(finished.stdout.splitlines()[-1])
        if finished.status == 0 and finished.stdout.endswith(b"}\n")
        else {}
    )
    places = {
        own[name]: Path(origin).parent if own[name].is_dir() else Path(origin)
        for name, origin in origins.items()
    }
    return {path: place for path, place in places.items() if path.resolve() != place.resolve()}


def _differs(own: Path, other: Path) -> bool:
    """An install that is up to date stays in use: it may hold compiled parts that the checkout lacks."""
    if not own.is_dir():
        return own.read_bytes() != other.read_bytes()
    ours, theirs = _files_in(own), _files_in(other)
    # An install may lack data files, and may hold a module that the build wrote, such as _version.py.
    one_sided = (ours - theirs) | {name for name in theirs - ours if not name.name.startswith("_")}
    return any(name.suffix == ".py" for name in one_sided) or any(
        (own / name).read_bytes() != (other / name).read_bytes() for name in ours & theirs
    )


def _files_in(package: Path) -> set[Path]:
    return {
        path.relative_to(package) for path in package.rglob("*") if path.suffix != ".pyc" and path.is_file()
    }
