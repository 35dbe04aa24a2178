"""`drift`: the oracle's stages, one after the other."""

from goldguard.core.artifacts import Record, Workspace
from goldguard.golden.outputs import DRIFT, DRIFT_REPORT
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import EVERYTHING, Selection, extract
from goldguard.golden.stages.run import run_golden, run_real


def measure_drift(workspace: Workspace, selection: Selection = EVERYTHING, jobs: int = 0) -> Record:
    if selection:
        workspace = workspace.aside("partial")
    # If a stage refuses, an earlier PASS must not be left to speak for this run.
    workspace.discard(DRIFT, DRIFT_REPORT)
    extract(workspace, selection)
    run_golden(workspace, jobs)
    run_real(workspace, jobs)
    return compare(workspace)
