"""The oracle's stages as commands of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from goldguard.core.artifacts import Artifact, Workspace, open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.project import find_project
from goldguard.core.shards import discard_shards
from goldguard.core.terminal import counted, print_json, say
from goldguard.golden.model.outputs import CRITERIA, GOLDEN_RUNS, OUTCOMES, REAL_RUNS, VECTOR_LIST
from goldguard.golden.results.report import generation_lines
from goldguard.golden.stages.extract import USUAL_SEEDS, extract
from goldguard.golden.stages.run import run_golden, run_real


@dataclass(frozen=True)
class Side:
    """The stage that runs the goldens, or the one that runs the code."""

    name: str
    run: Callable[[Workspace, int], int]
    artifact: Artifact


GOLDEN_SIDE = Side("the goldens", run_golden, GOLDEN_RUNS)
REAL_SIDE = Side("the code under test", run_real, REAL_RUNS)


def run_extract(feature: str, jobs: int, as_json: bool, fuzz: int | None, seeds: Sequence[int]) -> None:
    with open_workspace(find_project().feature(feature)) as workspace:
        header = extract(workspace, jobs=jobs, fuzz=fuzz, seeds=seeds or USUAL_SEEDS)
        criteria = len(workspace.read(CRITERIA)["criteria"])
    if as_json:
        print_json({"criteria": criteria, "vectors": header["count"], "drafts": header["drafts"]})
        return
    found = [counted(criteria, "criterion", "criteria"), counted(header["count"], "vector")]
    say(f"{header['feature']}: {', '.join(found)}, {counted(header['drafts'], 'draft')}")
    for line in generation_lines(header["generated"]):
        say(line)
    say(f"Listed in {shown_path(workspace.path(VECTOR_LIST))}", "dim")


def run_side(side: Side, feature: str, jobs: int, as_json: bool) -> None:
    with open_workspace(find_project().feature(feature)) as workspace:
        discard_shards(workspace, OUTCOMES)
        ran = side.run(workspace, jobs)
    if as_json:
        print_json({"ran": ran})
    else:
        say(f"Ran {counted(ran, 'vector')} on {side.name}: {shown_path(workspace.path(side.artifact))}")
