"""The mutation tools for the tests, pinned, and ways to read a result."""

import os
import subprocess
from contextlib import suppress

import psutil

from tests.support.in_process import call
from tests.support.tools import cache_folder

STRYKER = {"@stryker-mutator/core": "8.7.1"}
STRYKER_WITH_VITEST = STRYKER | {"@stryker-mutator/vitest-runner": "8.7.1", "vitest": "2.1.9"}
_GREMLINS = "v0.5.0"


def gremlins_folder():
    """Built once, into the user's cache folder. Several processes may ask at once."""
    with cache_folder(f"gremlins-{_GREMLINS}") as folder:
        if not (folder / "gremlins").exists():
            command = ["go", "install", f"github.com/go-gremlins/gremlins/cmd/gremlins@{_GREMLINS}"]
            subprocess.run(
                command, cwd=folder, env=os.environ | {"GOBIN": str(folder)}, check=True, timeout=900
            )
    return folder


def mutation(project, options="", status=0, **env):
    return project.goldguard(f"mutation --json {options}", status=status, **env).json


def quick_mutation(project, options="", status=0):
    """`mutation` in this process and with one worker, for tests that are about neither."""
    return call(project, f"mutation --json {options}", status, SPECKIT_MUTATION_WORKERS="1").json


def having(result, status):
    return [mutant for mutant in result["mutants"] if mutant["status"] == status]


def mutant_with(result, text):
    [found] = [mutant for mutant in result["mutants"] if text in mutant["diff"]]
    return found


def processes_in(*folders):
    """Those that run in one of the folders, or did until it was deleted."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            found += [process] if process.cwd().startswith(tuple(map(str, folders))) else []
    return found
