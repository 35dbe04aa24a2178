"""`drift`: the oracle's stages, one after the other."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from goldguard.core.artifacts import Workspace
from goldguard.core.removal import remove_tree
from goldguard.core.shards import Shard
from goldguard.core.values import digest_of
from goldguard.golden.model.outputs import COUNTEREXAMPLES, DRIFT, DRIFT_REPORT
from goldguard.golden.model.records import Drift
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
    with_deferred: bool = False,
) -> Drift:
    """Run every stage. With `keep`, the sandboxes of the vectors that did not pass stay.

    Each seed adds a round of `fuzz` generated inputs a target. None leaves the number to the target.
    """
    if selection:
        workspace = workspace.aside("partial")
    # If a stage refuses, an earlier PASS must not be left to speak for this run.
    workspace.discard(DRIFT, DRIFT_REPORT, COUNTEREXAMPLES)
    extract(workspace, selection, jobs, fuzz=fuzz, seeds=seeds, with_deferred=with_deferred)
    sandbox_up(workspace)
    recorded = recorded or Recorded()
    keep_in = Path(tempfile.mkdtemp(prefix="goldguard-kept-")).resolve() if keep else None
    kept: set[str] = set()
    try:
        run_golden(workspace, jobs, keep_in, recorded.golden)
        run_real(workspace, jobs, keep_in, recorded.real)
        drift = compare(workspace)
        kept = {path for result in drift["vectors"] for path in result.get("kept", [])}
    finally:
        if keep_in:
            _remove_all_but(keep_in, kept)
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
    return write_shard(workspace, part, shard, fuzz, seeds)


def seed_of_code(workspace: Workspace) -> int:
    """A seed that repeats for the same code and changes with it, so that its inputs cannot be memorised."""
    return int(digest_of(workspace.code_hashes())[:8], 16)


def _remove_all_but(folder: Path, kept: set[str]) -> None:
    for path in list(folder.iterdir()) if kept else [folder]:
        if str(path) not in kept:
            remove_tree(path)
