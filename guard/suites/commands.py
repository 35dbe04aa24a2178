"""The commands that run a project's tests."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from goldguard.core.filetypes import TEST_FOLDERS
from goldguard.core.project import Project
from goldguard.core.tree import code_files
from goldguard.guard.harness.pytest_settings import configures_pytest
from goldguard.guard.source.disk import Disk, ancestors

_PYTHON_TEST = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$")
_SCRIPT_TEST = re.compile(r"(?:[._-](?:test|spec)|(?:^|/)(?:test|__tests__)/.*)\.[cm]?[jt]sx?$")
_NOT_OURS = frozenset({"testdata", "fixtures", "vendor", "third_party"})
_SCRIPT_RUNNER = re.compile(r"\b(?:vitest|jest|react-scripts test)\b|\s--test\b")


def suite_commands(project: Project) -> list[str]:
    """Those of the setting `test_cmd`, else one for each suite that the project's files show."""
    if stated := [command for command in project.settings.test_cmds if command.strip()]:
        return stated
    disk = Disk(project.root)
    files = [path for path in code_files(project.root) if _NOT_OURS.isdisjoint(path.split("/"))]
    found = [*_python_suites(disk, files), *_go_suites(disk, files), *_script_suites(disk, files)]
    return [f"cd {shlex.quote(folder)} && {command}" if folder else command for folder, command in found]


def has_suites(project: Project) -> bool:
    return bool(suite_commands(project))


def _home(disk: Disk, path: str, *marks: str) -> str | None:
    """The nearest folder above the file that has one of the marks, and is not itself among tests."""
    for folder in reversed(ancestors(path)):
        if not disk.names(folder).isdisjoint(marks) and (not folder or "go.mod" in marks or _is_own(folder)):
            return folder
    return None


def _is_own(folder: str) -> bool:
    return TEST_FOLDERS.isdisjoint(folder.split("/")[:-1])


def _python_suites(disk: Disk, files: list[str]) -> Iterator[tuple[str, str]]:
    marks = ("pyproject.toml", "pytest.ini", "setup.cfg", "setup.py", "requirements.txt")
    homes = {_home(disk, path, *marks) or "" for path in files if _PYTHON_TEST.search(path)}
    if "" in homes and configures_pytest(disk, ""):
        homes = {""}
    homes = {"" if home in TEST_FOLDERS else home for home in homes}
    for home in sorted(homes):
        has_own = home and Path(disk.root, home, ".venv/bin/python").exists()
        inner = [other for other in sorted(homes) if other != home and home in ancestors(other)]
        ignored = [f"--ignore={posixpath.relpath(other, home or '.')}" for other in inner]
        yield home, shlex.join([".venv/bin/python" if has_own else "python", "-m", "pytest", "-q", *ignored])


def _go_suites(disk: Disk, files: list[str]) -> Iterator[tuple[str, str]]:
    homes = {_home(disk, path, "go.mod") for path in files if path.endswith("_test.go")}
    for home in sorted(home for home in homes if home is not None):
        yield home, "go test ./..."


def _script_suites(disk: Disk, files: list[str]) -> Iterator[tuple[str, str]]:
    tests: dict[str, list[str]] = {}
    for path in filter(_SCRIPT_TEST.search, files):
        homes = [folder for folder in ancestors(path) if _stated_runner(disk, folder)]
        tests.setdefault(homes[-1] if homes else _home(disk, path, "package.json") or "", []).append(path)
    for home, paths in sorted(tests.items()):
        if command := _stated_runner(disk, home):
            yield home, command
        elif any("node:test" in disk.text(path) for path in paths):
            yield home, "node --test"


def _stated_runner(disk: Disk, folder: str) -> str | None:
    package = disk.document(posixpath.join(folder, "package.json"))
    scripts = package.get("scripts")
    script = str(scripts.get("test", "")) if isinstance(scripts, dict) else ""
    if _SCRIPT_RUNNER.search(script):
        return "npm test"
    for runner, command in (("vitest", "vitest run"), ("jest", "jest")):
        if any(runner in (package.get(kind) or ()) for kind in ("devDependencies", "dependencies")):
            return f"npx --no-install {command}"
    return None
