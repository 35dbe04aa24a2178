"""`goldguard scaffold`."""

from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.project import find_project
from goldguard.core.terminal import counted, print_json, say
from goldguard.golden.scaffold import scaffold


def run_scaffold(wanted: str, as_json: bool) -> None:
    feature = find_project().feature(wanted)
    with open_workspace(feature) as workspace:
        made = scaffold(workspace)
    names = [draft["id"] for draft in made.drafts]
    if as_json:
        print_json({"created": [feature.project.relative(path) for path in made.created], "drafts": names})
        return
    for path in made.created:
        say(f"Created {shown_path(path)}")
    if names:
        say(f"Added {counted(len(names), 'draft')} to {shown_path(feature.vectors_file)}: {', '.join(names)}")
        say("Drafts are guesses and do not run. Check each against the spec, then delete its `draft: true`.")
    elif not made.created:
        say("There is nothing to add.")
