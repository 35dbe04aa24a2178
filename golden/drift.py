"""`drift`: the oracle's stages, one after the other."""

from collections.abc import Sequence

from goldguard.core.artifacts import Record, Workspace
from goldguard.golden.outputs import COUNTEREXAMPLES, DRIFT, DRIFT_REPORT
from goldguard.golden.sandbox.keeping import Keeper
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import EVERYTHING, USUAL_SEEDS, Selection, extract
from goldguard.golden.stages.run import run_golden, run_real
from goldguard.golden.stages.sandbox_up import sandbox_up
from goldguard.golden.stages.shrink import shrink


def measure_drift(
    workspace: Workspace,
    selection: Selection = EVERYTHING,
    jobs: int = 0,
    keep: bool = False,
    *,
    fuzz: int | None = None,
    seeds: Sequence[int] = USUAL_SEEDS,
) -> Record:
    """Each seed adds a round of `fuzz` generated inputs a target. None leaves the number to the target."""
    if selection:
        workspace = workspace.aside("partial")
    # If a stage refuses, an earlier PASS must not be left to speak for this run.
    workspace.discard(DRIFT, DRIFT_REPORT, COUNTEREXAMPLES)
    extract(workspace, selection, jobs, fuzz=fuzz, seeds=seeds)
    sandbox_up(workspace)
    with Keeper(keep) as keeper:
        run_golden(workspace, jobs, keeper.folder)
        run_real(workspace, jobs, keeper.folder)
        drift = compare(workspace)
        keeper.spare(drift["vectors"])
    return shrink(workspace, jobs, drift)
