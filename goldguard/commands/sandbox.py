"""`goldguard sandbox-up`."""

from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.project import find_project
from goldguard.core.terminal import counted, print_json, say
from goldguard.golden.model.outputs import SANDBOXES
from goldguard.golden.stages.sandbox_up import sandbox_up


def run_sandbox_up(feature: str, as_json: bool) -> None:
    with open_workspace(find_project().feature(feature)) as workspace:
        fixtures = sandbox_up(workspace)
    if as_json:
        print_json({"fixtures": {name: fixture.kinds for name, fixture in fixtures.items()}})
        return
    for name, fixture in fixtures.items():
        say(f"{name}: {', '.join(fixture.kinds) or 'empty'}")
    say(f"Checked {counted(len(fixtures), 'fixture')}: {shown_path(workspace.path(SANDBOXES).parent)}")
