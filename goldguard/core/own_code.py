"""What the project's interpreter has installed, and making it run the checkout's code and no other copy.

There is one after `pip install .` without `-e`, and in a worktree that borrows another's environment.
"""

import json
import os
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from goldguard.core.child import Launch, Limits, run_now
from goldguard.core.environment import child_environment, project_python
from goldguard.core.project import Project
from goldguard.core.tree import project_files

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_PACKAGES = {*sys.stdlib_module_names, *"tests test setup conftest noxfile tasks __main__".split()}
# An editable install adds to the path, or keeps a table in a finder.
_QUESTION = """
import sys
del sys.path[0]
import importlib.util, json
tables = [vars(module).get("MAPPING") for name, module in list(sys.modules.items()) if "__editable__" in name]
editable = {name: path for table in tables for name, path in (table or {}).items()}
specs = {name: importlib.util.find_spec(name) for name in sys.argv[1:]}
origins = {name: spec.origin for name, spec in specs.items() if spec and spec.has_location}
print(json.dumps({"path": sys.path, "editable": editable, "origins": origins}))
"""


class Installed(NamedTuple):
    """Where an interpreter imports from."""

    path: list[str]
    editable: dict[str, str]  # The packages that are installed with `-e` and are not on the path.
    origins: dict[str, str]  # The file that it would load for each of the project's own packages.


@cache
def ask_python(root: Path, python: str | None) -> Installed:
    if python:
        arguments = [python, "-c", _QUESTION, *_own_packages(root)]
        finished = run_now(Launch(arguments, root, child_environment(python), Limits(60)))
        if finished.status == 0 and finished.stdout.endswith(b"}\n"):
            return Installed(**json.loads(finished.stdout.splitlines()[-1]))
    return Installed([], {}, {})


def installed_state(project: Project) -> list[tuple[str, int]]:
    """The times of the folders of installed packages, which change with each install or upgrade."""
    path = ask_python(project.root, project_python(project.root, project.settings.python)).path
    folders = [Path(place) for place in path if place.endswith("-packages")]
    manifests = (name for name in project_files(project.root) if os.path.basename(name) == "package.json")
    folders += [(project.root / name).with_name("node_modules") for name in manifests]
    return [(str(folder), folder.stat().st_mtime_ns) for folder in folders if folder.is_dir()]


def project_environment(root: Path, python: str | None, changing: Collection[str] = ()) -> dict[str, str]:
    """`child_environment`, with the checkout first on Python's path if an installed copy differs from it.

    A copy differs too if it holds one of the files that are `changing`.
    """
    env, own, folders = child_environment(python), _own_packages(root), set()
    for name, origin in ask_python(root, python).origins.items() if own else ():
        ours = own[name]
        other = Path(origin).parent if ours.is_dir() else Path(origin)
        is_changing = any((root / file).is_relative_to(ours) for file in changing)
        if ours.resolve() != other.resolve() and (is_changing or _differs(ours, other)):
            folders.add(str(ours.parent))
    if folders:
        env["PYTHONPATH"] = os.pathsep.join([*sorted(folders), *filter(None, [env.get("PYTHONPATH")])])
    return env


@cache
def _own_packages(root: Path) -> dict[str, Path]:
    """The packages and modules that installing the project would install, by name."""
    if not any((root / name).is_file() for name in _MANIFESTS):
        return {}
    candidates = [path for folder in (root, root / "src") for path in folder.glob("*")]
    return {
        path.stem: path
        for path in candidates
        if path.stem.isidentifier()
        and path.stem not in _NOT_PACKAGES
        and (path.suffix == ".py" or (path / "__init__.py").is_file())
    }


def _differs(own: Path, other: Path) -> bool:
    """Whether an install is out of date. If not, it stays in use: it may hold compiled parts."""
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
