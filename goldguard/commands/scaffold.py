"""`goldguard scaffold`."""

from goldguard.core.artifacts import Workspace, open_workspace
from goldguard.core.errors import InputError, shown_path
from goldguard.core.project import Feature, find_project
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.golden.authoring.scaffold import Scaffolded, scaffold
from goldguard.golden.stages.extract import read_sources
from goldguard.guard.lock.presence import looks_locked

_FALLING_BACK = "Falling back to the literal patterns."


def run_scaffold(wanted: str, with_model: bool, as_json: bool) -> None:
    feature = find_project().feature(wanted)
    with open_workspace(feature) as workspace:
        made = _scaffold_with_model(workspace) if with_model else scaffold(workspace)
    names = [draft["id"] for draft in made.drafts]
    if as_json:
        print_json({"created": [feature.project.relative(path) for path in made.created], "drafts": names})
    else:
        for path in made.created:
            say(f"Created {shown_path(path)}")
        if names:
            drafts = counted(len(names), "draft")
            say(f"Added {drafts} to {shown_path(feature.vectors_file)}: {', '.join(names)}")
            say("Drafts are guesses and do not run. `goldguard approve` shows each beside its criterion.")
        elif not made.created:
            say("There is nothing to add.")
    if names or made.created:
        remind_of_lock(feature)


def remind_of_lock(feature: Feature) -> None:
    if looks_locked(feature):
        remedy = "`goldguard amend --reason TEXT`"
        note(f"{feature.name} is locked, so this needs an amendment: {remedy}.", "yellow")


def _scaffold_with_model(workspace: Workspace) -> Scaffolded:
    from goldguard.commands.models import keys_hidden, open_model
    from goldguard.golden.authoring.drafts import propose_drafts

    with keys_hidden() as env:
        # A mistake in these files is no reason to fall back, nor worth typing a key for.
        read_sources(workspace.feature)
        try:
            model = open_model(workspace.feature.project, env)
        except InputError as error:
            note(f"{error}\n{_FALLING_BACK}", "yellow")
            return scaffold(workspace)
        proposals = propose_drafts(workspace, model)
        for reason in proposals.dropped:
            note(f"Dropped the model's vector {reason}", "yellow")
        if proposals.failure or not proposals.drafts:
            note(f"{proposals.failure or 'The model added no vector.'}\n{_FALLING_BACK}", "yellow")
        return scaffold(workspace, proposals.drafts)
