"""`goldguard drift`, `goldguard compare` and `goldguard shrink`."""

from collections.abc import Callable, Sequence

from goldguard.commands.results import over_features, refuse_both
from goldguard.core.artifacts import Record, Workspace, open_workspace
from goldguard.core.errors import CheckFailed
from goldguard.core.project import Feature, find_project
from goldguard.core.terminal import note, print_json, say
from goldguard.golden.drift import measure_drift
from goldguard.golden.drift_report import print_drift
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import USUAL_SEEDS
from goldguard.golden.stages.extract import Selection as Selection
from goldguard.golden.stages.shrink import shrink
from goldguard.golden.takeover import point_to_takeover


def run_drift(
    wanted: str,
    every: bool,
    selection: Selection,
    jobs: int,
    strict: bool,
    as_json: bool,
    keep: bool,
    fuzz: int | None,
    seeds: Sequence[int],
) -> None:
    refuse_both(every, wanted or selection)
    point_to_takeover(find_project())
    drifts = {}
    for feature in _all_features() if every else [find_project().feature(wanted)]:
        with open_workspace(feature) as workspace:
            drifts[feature.name] = measure_drift(
                workspace, selection, jobs, keep, fuzz=fuzz, seeds=seeds or USUAL_SEEDS
            )
        if not as_json:
            print_drift(drifts[feature.name])
    overall = over_features(drifts, as_json, "No feature has vectors") if every else None
    _conclude(overall or next(iter(drifts.values())), strict, as_json)


def run_compare(wanted: str, strict: bool, as_json: bool) -> None:
    _run_stage(compare, wanted, strict, as_json)


def run_shrink(wanted: str, jobs: int, strict: bool, as_json: bool) -> None:
    _run_stage(lambda workspace: shrink(workspace, jobs), wanted, strict, as_json)


def _run_stage(stage: Callable[[Workspace], Record], wanted: str, strict: bool, as_json: bool) -> None:
    with open_workspace(find_project().feature(wanted)) as workspace:
        drift = stage(workspace)
    if not as_json:
        print_drift(drift)
    _conclude(drift, strict, as_json)


def _all_features() -> list[Feature]:
    # Only --all needs the lock's half, which is slow to load.
    from goldguard.commands.selecting import project_ledger
    from goldguard.scope import features_with_vectors

    return features_with_vectors(project_ledger())


def _conclude(result: Record, strict: bool, as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] == "PASS":
        return
    if strict:
        raise CheckFailed
    warning = "[!] The verdict is FAIL, but warn mode exits 0. For a gate, use --mode strict."
    (note if as_json else say)(warning, "yellow")
