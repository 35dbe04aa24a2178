"""`drift`: the oracle's stages, one after the other."""

import hashlib
from collections.abc import Sequence

from goldguard.core.artifacts import Workspace
from goldguard.core.shards import Shard
from goldguard.core.values import canonical
from goldguard.golden.model.outputs import COUNTEREXAMPLES, DRIFT, DRIFT_REPORT, GOLDEN_RUNS, REAL_RUNS
from goldguard.golden.model.records import Drift
from goldguard.golden.sandbox.keeping import Keeper
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import EVERYTHING, USUAL_SEEDS, Selection, extract
from goldguard.golden.stages.run import run_golden, run_real
from goldguard.golden.stages.sandbox_up import sandbox_up
from goldguard.golden.stages.shards import Recorded, write_shard
from goldguard.golden.stages.shrink import shrink


def measure_drift(
    workspace: Workspace,
    selection: Selection = EVERYTHING,
    jobs: int = 0,
    keep: bool = False,
    *,
    fuzz: int | None = None,
    seeds: Sequence[int] = USUAL_SEEDS,
    recorded: Recorded | None = None,
) -> Drift:
    """Each seed adds a round of `fuzz` generated inputs a target. None leaves the number to the target."""
    if selection:
        workspace = workspace.aside("partial")
    # If a stage refuses, an earlier PASS must not be left to speak for this run.
    workspace.discard(DRIFT, DRIFT_REPORT, COUNTEREXAMPLES)
    extract(workspace, selection, jobs, fuzz=fuzz, seeds=seeds)
    sandbox_up(workspace)
    known = (recorded or Recorded()).outcomes
    with Keeper(keep) as keeper:
        run_golden(workspace, jobs, keeper.folder, known[GOLDEN_RUNS])
        run_real(workspace, jobs, keeper.folder, known[REAL_RUNS])
        drift = compare(workspace)
        keeper.spare(drift["vectors"])
    return shrink(workspace, jobs, drift)


def measure_shard(
    workspace: Workspace,
    shard: Shard,
    jobs: int = 0,
    *,
    fuzz: int | None = None,
    seeds: Sequence[int] = USUAL_SEEDS,
) -> int:
    """Run one shard's vectors, those of verify's own round too. Returns how many there were."""
    part = workspace.aside(f"shard-{shard.index}")
    extract(part, EVERYTHING, jobs, fuzz=fuzz, seeds=(*seeds, seed_of_code(workspace)), shard=shard)
    sandbox_up(part)
    run_golden(part, jobs)
    run_real(part, jobs)
    return write_shard(workspace, part, shard, {"fuzz": fuzz, "seeds": list(seeds)})


def seed_of_code(workspace: Workspace) -> int:
    """For a round that repeats for the same code and changes with it, so that it cannot be memorised."""
    return int(hashlib.sha256(canonical(workspace.code_hashes()).encode()).hexdigest()[:8], 16)
