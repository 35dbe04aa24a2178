"""Finding pytest suites, and running them with our plugin."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from goldguard.core import layout
from goldguard.core.filetypes import TEST_FOLDERS, is_test_file
from goldguard.core.git import GitError, git_paths
from goldguard.guard.languages.base import Fallback, RunEnvironment, Suite
from goldguard.guard.languages.python.pytest_settings import configures_pytest
from goldguard.guard.source.disk import Disk, ancestors, project_folder

_INJECTED = str(Path(__file__).with_name("injected"))
_PLUGIN = "goldguard_pytest"
_PLUGIN_MISSING = b'Error importing plugin "'
_PROJECT_FILES = ("pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "requirements.txt")
_BENDING = (
    "pytest_addopts pytest_plugins pytest_current_test pythonoptimize pythoninspect pythonpycacheprefix"
)
_INTERPRETER = re.compile(r"((?:^|&&|;)\s*(?:\w+=\S*\s+)*)python3?(?=\s)")
_SEARCH_PATH = re.compile(r"""(?<![\w-])PYTHONPATH=(?:"[^"]*"|'[^']*'|[^\s;&|'"])*""")


def find_suites(disk: Disk, files: Sequence[str]) -> Iterator[Suite]:
    homes = {project_folder(disk, path, *_PROJECT_FILES) for path in files if is_test_file(path)}
    if "" in homes and configures_pytest(disk, ""):
        homes = {""}
    homes = {"" if home in TEST_FOLDERS else home for home in homes}
    for home in sorted(homes):
        has_own = home and Path(disk.root, home, ".venv/bin/python").exists()
        python = ".venv/bin/python" if has_own else "python"
        inner = [other for other in sorted(homes) if other != home and home in ancestors(other)]
        ignored = [f"--ignore={posixpath.relpath(other, home or '.')}" for other in inner]
        yield Suite(home, shlex.join([python, "-m", "pytest", "-q", *ignored]))


def shell_line(line: str, python: str | None) -> str:
    """The command with the project's interpreter, and with our plugin kept on a PYTHONPATH that it sets."""
    line = _SEARCH_PATH.sub(r"\g<0>:$PYTHONPATH", line)
    return _INTERPRETER.sub(lambda start: start[1] + shlex.quote(python), line) if python else line


def pytest_options(*more: str) -> str:
    return shlex.join(["--continue-on-collection-errors", *more])


def add_plugin(run: RunEnvironment) -> None:
    env = run.variables
    run.drop([*_BENDING.split(), *(name.lower() for name in env if name.startswith("PYTEST_XDIST_"))])
    env["COVERAGE_FILE"] = str(run.scratch / "coverage")
    env["HYPOTHESIS_STORAGE_DIRECTORY"] = str(run.scratch / "hypothesis")
    env["PYTEST_ADDOPTS"] = pytest_options("-p", _PLUGIN)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), _INJECTED]))


def fallbacks(run: RunEnvironment, junit: Path) -> Iterator[Fallback]:
    """Other ways to start, for when a script sets PYTHONPATH anew and pytest misses our plugin."""
    with_plugin = 'PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$0" exec "$@"'
    for program in ("python", "python3", "pytest"):
        run.wrap(program, ["/bin/sh", "-c", with_plugin, _INJECTED])
    # The wrappers miss an interpreter that is named by its path. From 8.4 on, pytest's own setting will do.
    by_setting = pytest_options("-o", f"pythonpath={shlex.quote(_INJECTED)}", "-p", _PLUGIN)
    by_junit = pytest_options(f"--junitxml={junit}", "-o", f"cache_dir={run.scratch / 'pytest'}")
    for options in (by_setting, by_junit):
        yield Fallback(_PLUGIN_MISSING, run.variables | {"PYTEST_ADDOPTS": options})


def clear_bytecode(run: RunEnvironment) -> None:
    """Keep Python from running a cached file in place of the source: no lock or review sees that file."""
    if not _deleted_bytecode(run.root):
        run.variables["PYTHONPYCACHEPREFIX"] = str(run.scratch / "bytecode")


def _deleted_bytecode(root: Path) -> bool:
    """Delete the project's own caches. False if one has to stay, since git tracks it or it is read-only.

    Telling Python to pass over all caches would have it compile every installed library on each run.
    """
    folders = Disk(root).walk(hidden=True)
    caches = [root / folder / "__pycache__" for folder, names in folders.items() if "__pycache__" in names]
    if not caches:
        return True
    try:
        if layout.git_folder(str(root)) and git_paths(root, "ls-files", "--", "*.pyc"):
            return False
        for cache in caches:
            if cache.is_symlink():
                return False
            for compiled in cache.glob("*.pyc"):
                os.unlink(compiled)
    except (OSError, GitError):
        return False
    return True
