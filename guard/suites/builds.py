"""The builds that come before the tests, which may run any program that a `build_cmd` makes."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from goldguard.core.builds import build_arguments, run_build
from goldguard.core.child import Run, run_now
from goldguard.core.environment import project_python, split_command
from goldguard.core.errors import InputError
from goldguard.core.light.lock_summary import read_summary
from goldguard.core.project import Feature, Project
from goldguard.core.yamlfile import read_yaml
from goldguard.guard.suites.results import Problem, SuiteRun


def failed_build(project: Project, env: Mapping[str, str], run: Run = run_now) -> SuiteRun | None:
    """Run each `build_cmd` of the project and its features once. A failure takes the place of the suites."""
    for command, python in dict.fromkeys(_builds(project)):
        if failure := run_build(project.root, command, python, env, run):
            last = "".join(f": {line.strip()}" for line in failure.output.strip().splitlines()[-1:])
            problem = Problem("", f"No test was run, since the code {failure.reason}{last}")
            return SuiteRun(shlex.join(command), "build", 1, [], [problem], failure.output)
    return None


def build_commands(project: Project, root: Path) -> list[list[str]]:
    """The same builds, for a view of the project that is at `root`."""
    return [
        build_arguments(root, command, project_python(project.root, python))
        for command, python in dict.fromkeys(_builds(project))
    ]


def _builds(project: Project) -> Iterator[tuple[tuple[str, ...], str | None]]:
    general = project.settings.stated
    for stated in [general, *(target for feature in project.features() for target in _targets(feature))]:
        # A command that cannot be read is for `drift` to report, with its line.
        with suppress(ValueError, TypeError):
            if command := stated.get("build_cmd"):
                yield tuple(map(str, split_command(command))), stated.get("python", general.get("python"))


def _targets(feature: Feature) -> list[dict[str, Any]]:
    """The feature's settings, and each of its targets over the interpreter that they state."""
    if (lock := read_summary(str(feature.lock_file))) and lock.retired:
        return []
    # A file that cannot be read is for `drift` to report. Most have no build, and parsing is slow.
    with suppress(OSError, InputError, AttributeError, TypeError):
        if b"build_cmd" in feature.vectors_file.read_bytes().replace(b"\0", b""):
            document = read_yaml(feature.vectors_file, {"type": "object"}).data
            settings = {**document.get("settings", {})}
            python = {key: settings[key] for key in settings.keys() & {"python"}}
            return [settings, *(python | target for target in document.get("targets", {}).values())]
    return []
