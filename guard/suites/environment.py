"""The variables that a suite runs with: nothing that bends a run, and our reporters put in.

The reporters travel in the environment, so they reach a runner behind make, npm or a script.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from goldguard.core.own_code import project_environment
from goldguard.guard.languages.base import RunEnvironment
from goldguard.guard.languages.registry import LANGUAGES

_BENDING = ("makeflags", "gnumakeflags", "makefiles", "bash_env", "force_color")


def suite_environment(
    root: Path, python: str | None, extra: Mapping[str, str], scratch: Path
) -> dict[str, str]:
    run = RunEnvironment(root, {"PATH": os.defpath, **project_environment(root, python), **extra}, scratch)
    run.drop(_BENDING)
    run.variables.update(NO_COLOR="1", GOLDGUARD_RUN=str(scratch))
    (scratch / "bin").mkdir()
    for language in LANGUAGES:
        language.add_reporter(run)
    run.variables["PATH"] = f"{scratch / 'bin'}{os.pathsep}{run.variables['PATH']}"
    return run.variables
