"""The step that writes `.specify/goldguard.yml`.

Every line is a comment: a stated value would change the settings that existing locks hold.
"""

import json

from goldguard import templates
from goldguard.core import layout
from goldguard.core.files import read_text
from goldguard.guard.suites.commands import suite_commands
from goldguard.setup.run import Run


def install(run: Run) -> None:
    if run.project.settings_file.exists():
        return
    commands = suite_commands(run.project) or ["python -m pytest -q"]
    lines = "\n".join(f"#   - {json.dumps(command)}" for command in commands)
    template = read_text(templates.FOLDER / "goldguard.yml.txt")
    run.write(layout.SETTINGS, template.replace("{test_cmds}", lines))


def undo(run: Run) -> None:
    # A step that carried settings over has written values, which locks may hold by now.
    if not run.only_agents and not (run.files.is_untouched(layout.SETTINGS) and run.project.settings.stated):
        run.remove(layout.SETTINGS)
