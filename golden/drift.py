"""`drift`: the oracle's stages, one after the other."""

from goldguard.core.artifacts import Record, Workspace
from goldguard.golden.outputs import DRIFT, DRIFT_REPORT
from goldguard.golden.sandbox.keeping import Keeper
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import EVERYTHING, Selection, extract
from goldguard.golden.stages.run import run_golden, run_real
from goldguard.golden.stages.sandbox_up import sandbox_up


def measure_drift(
    workspace: Workspace, selection: Selection = EVERYTHING, jobs: int = 0, keep: bool = False
) -> Record:
    if selection:
        workspace = workspace.aside("partial")
    # If a stage refuses, an earlier PASS must not be left to speak for this run.
    workspace.discard(DRIFT, DRIFT_REPORT)
    extract(workspace, selection)
    sandbox_up(workspace)
    with Keeper(keep) as keeper:
        run_golden(workspace, jobs, keeper.folder)
        run_real(workspace, jobs, keeper.folder)
        drift = compare(workspace)
        keeper.spare(drift["vectors"])
    return drift
