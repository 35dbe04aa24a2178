"""`goldguard auto-golden`."""

from typing import Literal, NotRequired, TypedDict

from goldguard.commands.models import keys_hidden, open_model
from goldguard.commands.person import confirms, has_terminal
from goldguard.commands.scaffold import remind_of_lock
from goldguard.core.artifacts import Workspace, open_workspace
from goldguard.core.confinement.confined import confinement_of
from goldguard.core.errors import CheckFailed, shown_path
from goldguard.core.project import find_project
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.golden.authoring.auto_golden import ask_for_golden, obstacle, write_golden
from goldguard.golden.authoring.model import Model, ModelFailed
from goldguard.golden.model.goldens import golden_path
from goldguard.golden.model.outputs import SUGGESTIONS
from goldguard.golden.model.records import Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.stages.extract import read_sources
from goldguard.golden.stages.suggestions import note_golden

_PROBLEMS_SHOWN = 10


class _Report(TypedDict):
    status: Literal["LEFT", "SKIPPED", "WRITTEN"]
    detail: str
    problems: NotRequired[list[str]]


def run_auto_golden(wanted: str, only: str, again: bool, as_json: bool) -> None:
    with keys_hidden() as env, open_workspace(feature := find_project().feature(wanted)) as workspace:
        sources = read_sources(feature)
        results: dict[str, _Report] = {}
        model = None
        for target in [sources.target(only)] if only else sources.authored.targets_in_use:
            vectors = [vector for vector in sources.vectors if vector["target"] == target.name]
            if reason := obstacle(feature, target, vectors, again):
                result = _Report(status="LEFT", detail=reason)
            else:
                confinement_of(feature.project)  # Before the model is paid for a golden that cannot be tried.
                model = model or open_model(feature.project, env)
                result = _author(workspace, target, vectors, model)
            results[target.name] = result
            (note if as_json else say)(f"{result['status']}  {target.name}: {result['detail']}")
        statuses = {result["status"] for result in results.values()}
        if "WRITTEN" in statuses:
            remind_of_lock(feature)
    if as_json:
        print_json({"targets": results})
    if "SKIPPED" in statuses:
        raise CheckFailed


def _author(workspace: Workspace, target: Target, vectors: list[Vector], model: Model) -> _Report:
    feature = workspace.feature
    try:
        candidate = ask_for_golden(feature, target, vectors, model)
    except ModelFailed as failure:
        note_golden(workspace, target.name, [str(failure)])
        return {"status": "SKIPPED", "detail": str(failure)}
    problems = candidate.problems
    if problems:
        note(f"{candidate.source}\nThis golden for {target.name} did not pass:", "")
        for problem in problems[:_PROBLEMS_SHOWN]:
            note(f"- {problem}", "red")
    if problems and not (has_terminal() and confirms("Write it anyway?")):
        note_golden(workspace, target.name, problems, candidate.source)
        detail = f"its golden did not pass; see {shown_path(workspace.path(SUGGESTIONS))}"
        return {"status": "SKIPPED", "detail": detail, "problems": problems}
    write_golden(feature, target, candidate)
    note_golden(workspace, target.name, [])
    passed = f"passed {counted(candidate.checked, 'vector')}, {candidate.shown} of them shown to the model"
    outcome = "did not pass, and you accepted it" if problems else passed
    path = shown_path(golden_path(feature, target.name))
    detail = f"{path} {outcome}. It is model-written: read it against the spec."
    return {"status": "WRITTEN", "detail": detail}
