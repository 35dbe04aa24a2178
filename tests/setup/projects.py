"""Projects to set up, and running `init` in this process, which spares the start of a new one."""

import os
from unittest import mock

from goldguard.core.project import Project
from goldguard.setup import speckit
from goldguard.setup.agents import AGENTS
from goldguard.setup.run import Run
from goldguard.setup.steps import STEPS
from goldguard.setup.written import WrittenFiles


def spec_kit(project, integration="claude", *more):
    options = "--script sh --ignore-agent-tools --non-interactive"
    project.shell(f"specify init --here --force --integration {integration} {options}")
    for name in more:
        project.shell(f"specify integration install {name} --force")
    project.commit()
    return project


def set_up(project, *agents, undo=False):
    """All the steps, as on a machine without the `specify` CLI."""
    run = Run(Project(project.root), agents or AGENTS, WrittenFiles(project.root))
    with mock.patch.object(speckit, "find_specify", return_value=None):
        for step in reversed(STEPS) if undo else STEPS:
            (step.undo if undo else step.install)(run)
    run.files.save()
    return run


def snapshot(project):
    """Every file with its permissions, and every folder."""
    return {
        path.relative_to(project.root).as_posix(): path.is_file()
        and (path.read_bytes(), os.access(path, os.X_OK))
        for path in project.root.rglob("*")
        if ".git" not in path.relative_to(project.root).parts
    }
