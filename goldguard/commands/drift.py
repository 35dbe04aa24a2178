"""`goldguard drift`, `goldguard compare` and `goldguard shrink`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from goldguard.commands.results import Chosen, on_github_actions, overall_result, refuse_all_with_selection
from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.project import Feature, find_project
from goldguard.core.shards import Shard, discard_shards
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.golden.drift import measure_drift, measure_shard
from goldguard.golden.model.outputs import OUTCOMES
from goldguard.golden.model.records import Drift
from goldguard.golden.results.report import print_drift
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import USUAL_SEEDS, Selection
from goldguard.golden.stages.shards import read_recorded
from goldguard.golden.stages.shrink import shrink
from goldguard.golden.takeover import point_to_takeover


@dataclass(frozen=True)
class FeatureChoice:
    """The options that say which features to run."""

    wanted: str
    every: bool
    changed: bool
    base: str

    @property
    def are_several(self) -> bool:
        return self.every or self.changed

    def chosen(self) -> Chosen:
        if self.base and not self.changed:
            raise InputError("--base says what --changed compares with.", "Add --changed, or drop --base.")
        point_to_takeover(find_project())
        if not self.are_several:
            return Chosen([find_project().feature(self.wanted)])
        # Only these options need the lock's half, which is slow to load.
        from goldguard.commands.changed import features_for_drift

        return features_for_drift(self.changed, self.base)


@dataclass(frozen=True)
class RunOptions:
    """The options that say how to run a feature."""

    selection: Selection
    jobs: int
    keep: bool
    fuzz: int | None
    seeds: Sequence[int]


def run_drift(features: FeatureChoice, how: RunOptions, strict: bool, as_json: bool) -> None:
    refuse_all_with_selection(features.are_several, features.wanted or how.selection)
    chosen, seeds = features.chosen(), how.seeds or USUAL_SEEDS
    drifts = {}
    for feature in chosen.features:
        with open_workspace(feature) as workspace:
            if not how.selection:
                discard_shards(workspace, OUTCOMES)
            drift = measure_drift(workspace, how.selection, how.jobs, how.keep, fuzz=how.fuzz, seeds=seeds)
        drifts[feature.name] = _shown(drift, feature, as_json)
    if features.are_several:
        _conclude(overall_result(drifts, as_json, "No feature has vectors", chosen.left_out), strict, as_json)
    else:
        _conclude(next(iter(drifts.values())), strict, as_json)


def run_shard(features: FeatureChoice, how: RunOptions, shard: Shard, as_json: bool) -> None:
    """Run one shard. `compare` or `verify` gives the verdict, once all the shards are there."""
    refuse_all_with_selection(features.are_several, features.wanted)
    if how.selection or how.keep:
        raise InputError(
            "--shard runs its share of all the vectors.", "Drop --vector, --target, --real-cmd and --keep."
        )
    ran, seeds = {}, how.seeds or USUAL_SEEDS
    for feature in features.chosen().features:
        with open_workspace(feature) as workspace:
            ran[feature.name] = measure_shard(workspace, shard, how.jobs, fuzz=how.fuzz, seeds=seeds)
        note(f"{feature.name}: shard {shard} ran {counted(ran[feature.name], 'vector')}.")
    if as_json:
        print_json({"shard": str(shard), "ran": ran})
    else:
        say("With all the shards in place, `goldguard compare` or `goldguard verify` gives the verdict.")


def run_compare(wanted: str, strict: bool, as_json: bool) -> None:
    with open_workspace(find_project().feature(wanted)) as workspace:
        if recorded := read_recorded(workspace):
            drift = measure_drift(workspace, fuzz=recorded.fuzz, seeds=recorded.seeds, recorded=recorded)
        else:
            drift = compare(workspace)
    _conclude(_shown(drift, workspace.feature, as_json), strict, as_json)


def run_shrink(wanted: str, jobs: int, strict: bool, as_json: bool) -> None:
    with open_workspace(find_project().feature(wanted)) as workspace:
        drift = shrink(workspace, jobs)
    _conclude(_shown(drift, workspace.feature, as_json), strict, as_json)


def _shown(drift: Drift, feature: Feature, as_json: bool) -> Drift:
    if not as_json:
        print_drift(drift)
    if on_github_actions():
        from goldguard.report.annotations import annotate
        from goldguard.report.model import drift_report

        annotate(drift_report(drift), feature.root)
    return drift


def _conclude(result: Mapping[str, object], strict: bool, as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] == "PASS":
        return
    if strict:
        raise CheckFailed
    warning = "[!] The verdict is FAIL, but warn mode exits 0. For a gate, use --mode strict."
    (note if as_json else say)(warning, "yellow")
