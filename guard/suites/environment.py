"""The variables that a suite runs with: nothing that bends a run, and our reporters put in.

The reporters travel in the environment, so they reach a runner behind make, npm or a script.
"""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from goldguard.core.own_code import project_environment

INJECTED = Path(__file__).with_name("injected")
PYTEST_PLUGIN = "goldguard_pytest"

_BENDING = frozenset(
    {"pytest_addopts", "pytest_plugins", "pytest_current_test", "pythonoptimize", "pythoninspect"}
    | {"pythonpycacheprefix", "node_test_context", "npm_config_script_shell", "npm_config_node_options"}
    | {"update_snapshot", "makeflags", "gnumakeflags", "makefiles", "bash_env", "force_color"}
)
_HARMLESS_GO_FLAG = re.compile(r"--?(?:mod|modcacherw|tags|buildvcs|trimpath|race|p|timeout)(?:=.*)?")
_BENDING_NODE_OPTION = re.compile(
    r"""(?<!\S)(?:(?:-r|--require|--import|--(?:experimental-)?loader)[= ]\s*(?:"[^"]*"|\S+)|--test\S*)"""
)


def suite_environment(
    root: Path, python: str | None, extra: Mapping[str, str], scratch: Path
) -> dict[str, str]:
    env = {
        name: value
        for name, value in project_environment(root, python).items()
        if name.lower() not in _BENDING and not name.startswith("PYTEST_XDIST_")
    }
    # Never empty, or Go would take the flags that `go env -w` saved.
    env["GOFLAGS"] = " ".join(
        [*filter(_HARMLESS_GO_FLAG.fullmatch, env.get("GOFLAGS", "").split()), "-count=1"]
    )
    env["NODE_OPTIONS"] = _BENDING_NODE_OPTION.sub("", env.get("NODE_OPTIONS", ""))
    env |= {
        "NO_COLOR": "1",
        "COVERAGE_FILE": str(scratch / "coverage"),
        "HYPOTHESIS_STORAGE_DIRECTORY": str(scratch / "hypothesis"),
        "npm_config_update_notifier": "false",
    }
    env |= extra
    env["GOLDGUARD_RUN"] = str(scratch)
    env["PYTEST_ADDOPTS"] = pytest_options("-p", PYTEST_PLUGIN)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [env.get("PYTHONPATH"), str(INJECTED)]))
    preload = f"--require {json.dumps(str(INJECTED / 'preload.cjs'), ensure_ascii=False)}"
    env["NODE_OPTIONS"] = f"{env['NODE_OPTIONS']} {preload}".strip()
    env["PATH"] = _with_shims(env.get("PATH", os.defpath), scratch / "bin", preload)
    return env


def pytest_options(*more: str) -> str:
    return shlex.join(["--continue-on-collection-errors", *more])


def ways_to_start(env: dict[str, str], scratch: Path, junit: Path) -> Iterator[dict[str, str]]:
    """The environment, then others for when a script sets PYTHONPATH anew, and pytest misses our plugin."""
    yield env
    for tool in ("python", "python3", "pytest"):
        if real := shutil.which(tool, path=env["PATH"]):
            path = f'PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{shlex.quote(str(INJECTED))}'
            _write_shim(scratch / "bin" / tool, f"{path} exec {shlex.quote(real)}")
    # The stand-ins miss an interpreter that is named by its path. From 8.4 on, pytest's own setting will do.
    setting = f"pythonpath={shlex.quote(str(INJECTED))}"
    yield env | {"PYTEST_ADDOPTS": pytest_options("-o", setting, "-p", PYTEST_PLUGIN)}
    cache = f"cache_dir={scratch / 'pytest'}"
    yield env | {"PYTEST_ADDOPTS": pytest_options(f"--junitxml={junit}", "-o", cache)}


def _write_shim(path: Path, start: str) -> None:
    path.write_text(f'#!/bin/sh\n{start} "$@"\n')
    path.chmod(0o755)


def _with_shims(path: str, folder: Path, preload: str) -> str:
    """Go and `node --test` take no reporter from the environment, so stand-ins add the arguments."""
    folder.mkdir()
    stand_ins = {
        "go": ([sys.executable, "-E", "-S", "-B", str(INJECTED / "go_shim.py")], []),
        "node": (["/bin/sh", str(INJECTED / "node_shim.sh")], [str(INJECTED), preload]),
    }
    for tool, (start, details) in stand_ins.items():
        if real := shutil.which(tool, path=path):
            _write_shim(folder / tool, f"exec {shlex.join([*start, real, *details])}")
    return f"{folder}{os.pathsep}{path}"
