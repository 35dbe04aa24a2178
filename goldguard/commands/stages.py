"""The oracle's stages as commands of their own."""

from collections.abc import Sequence
from typing import Literal

from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import shown_path
from goldguard.core.project import find_project
from goldguard.core.shards import discard_shards
from goldguard.core.terminal import counted, print_json, say
from goldguard.golden.model.outputs import CRITERIA, GOLDEN_RUNS, OUTCOMES, REAL_RUNS, VECTOR_LIST
from goldguard.golden.results.report import generation_lines
from goldguard.golden.stages.extract import USUAL_SEEDS, extract
from goldguard.golden.stages.run import run_golden, run_real

# For each side: what it runs, its stage, and the stage's artifact.
_SIDES = {
    "golden": ("the goldens", run_golden, GOLDEN_RUNS),
    "real": ("the code under test", run_real, REAL_RUNS),
}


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


def run_side(side: Literal["golden", "real"], feature: str, jobs: int, as_json: bool) -> None:
    subject, run, artifact = _SIDES[side]
    with open_workspace(find_project().feature(feature)) as workspace:
        discard_shards(workspace, OUTCOMES)
        ran = run(workspace, jobs)
    if as_json:
        print_json({"ran": ran})
    else:
        say(f"Ran {counted(ran, 'vector')} on {subject}: {shown_path(workspace.path(artifact))}")
