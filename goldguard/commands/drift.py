"""`goldguard drift` and `goldguard compare`."""

from goldguard.core.artifacts import Record, open_workspace
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.project import find_project
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.golden.drift import measure_drift
from goldguard.golden.drift_report import print_drift
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.extract import Selection as Selection
from goldguard.scope import features_with_vectors


def run_drift(
    wanted: str, every: bool, selection: Selection, jobs: int, strict: bool, as_json: bool, keep: bool
) -> None:
    project = find_project()
    if every and (wanted or selection):
        raise InputError(
            "--all takes every feature and vector.", "Drop --all, or the options that narrow the run."
        )
    drifts = {}
    for feature in features_with_vectors(project) if every else [project.feature(wanted)]:
        with open_workspace(feature) as workspace:
            drifts[feature.name] = measure_drift(workspace, selection, jobs, keep)
        if not as_json:
            print_drift(drifts[feature.name])
    _conclude(_over_features(drifts, as_json) if every else next(iter(drifts.values())), strict, as_json)


def run_compare(wanted: str, strict: bool, as_json: bool) -> None:
    with open_workspace(find_project().feature(wanted)) as workspace:
        drift = compare(workspace)
    if not as_json:
        print_drift(drift)
    _conclude(drift, strict, as_json)


def _over_features(drifts: dict[str, Record], as_json: bool) -> Record:
    passed = sum(drift["verdict"] == "PASS" for drift in drifts.values())
    verdict = "PASS" if drifts and passed == len(drifts) else "FAIL"
    if not drifts:
        note("No feature has vectors, so nothing was checked.", "red")
    elif not as_json:
        say(f"\n{verdict}  {passed} of {counted(len(drifts), 'feature')} passed", "bold")
    return {"verdict": verdict, "features": drifts}


def _conclude(result: Record, strict: bool, as_json: bool) -> None:
    if as_json:
        print_json(result)
    if result["verdict"] == "PASS":
        return
    if strict:
        raise CheckFailed
    warning = "[!] The verdict is FAIL, but warn mode exits 0. For a gate, use --mode strict."
    (note if as_json else say)(warning, "yellow")
