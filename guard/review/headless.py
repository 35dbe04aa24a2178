"""`review_cmd`: any program that reads the packet and prints the answer."""

import os

from goldguard.core.artifacts import Workspace
from goldguard.core.child import Launch, Limits
from goldguard.core.environment import project_python, split_command, with_python
from goldguard.core.supervisor import run_alone
from goldguard.guard.review.outputs import REVIEW_PACKET, REVIEW_SCHEMA

_SECONDS = 3600


def ask_reviewer(workspace: Workspace) -> str:
    project = workspace.feature.project
    settings = project.settings
    try:
        command = split_command(settings.stated["review_cmd"])
    except ValueError as error:
        problem = f"review_cmd cannot be used: {error}."
        raise settings.file.error(problem, "Wrap it in sh -c.", "review_cmd") from None
    packet, schema = workspace.path(REVIEW_PACKET), workspace.path(REVIEW_SCHEMA)
    values = {"{packet}": packet, "{schema_file}": schema, "{schema}": schema.read_text()}
    for placeholder, value in values.items():
        command = [word.replace(placeholder, str(value)) for word in command]
    command = with_python(command, project_python(project.root, settings.python))
    # The reviewer is a model's client, so it keeps the keys that code under test does not get.
    finished = run_alone(Launch(command, project.root, os.environ, Limits(_SECONDS), packet.read_bytes()))
    if finished.fault or finished.status:
        said = (finished.stderr or finished.stdout).decode(errors="replace").strip()[-500:]
        reason = finished.fault.message if finished.fault else f"exited with status {finished.status}: {said}"
        raise settings.file.error(f"review_cmd {reason}", "Run that command alone to see why.", "review_cmd")
    return finished.stdout.decode(errors="replace")
