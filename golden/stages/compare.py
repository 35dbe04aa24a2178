"""`compare`: each vector's status and drift, and the verdict over all of them."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator

from goldguard.core.artifacts import Workspace
from goldguard.golden.model.goldens import model_written
from goldguard.golden.model.outputs import (
    COUNTEREXAMPLES,
    CRITERIA,
    DRIFT,
    DRIFT_REPORT,
    GOLDEN_RUNS,
    REAL_RUNS,
    VECTORS,
    Runs,
    VectorsHeader,
)
from goldguard.golden.model.records import Drift, Outcome, Result, Vector
from goldguard.golden.results.judge import judge
from goldguard.golden.results.report import drift_markdown
from goldguard.golden.shrinking.shrinker import failure_kind
from goldguard.golden.stages.extract import USUAL_SEEDS, targets_in
from goldguard.golden.stages.sandbox_up import read_fixtures
from goldguard.golden.stages.snapshots import mark_pending


def compare(workspace: Workspace) -> Drift:
    """Judge every vector, and write `drift.json` and its report."""
    workspace.discard(DRIFT, DRIFT_REPORT, COUNTEREXAMPLES)
    header, spec = workspace.read_header(VECTORS), workspace.read(CRITERIA)
    inputs = workspace.hashes(VECTORS, GOLDEN_RUNS, REAL_RUNS) | header["inputs"]
    golden, real = workspace.read_header(GOLDEN_RUNS), workspace.read_header(REAL_RUNS)
    inputs |= golden["inputs"] | real["inputs"]
    results = list(_results(workspace, header))
    if len(results) != header["count"]:
        raise workspace.unusable(VECTORS, "is damaged.")
    mark_pending(workspace, header, results)
    results += _shortfalls(workspace, header)
    counts = Counter(result["status"] for result in results)
    covered = {name for result in results for name in result["covers"]}
    drift: Drift = {
        "feature": workspace.feature.name,
        "verdict": "PASS" if results and counts["PASS"] == len(results) else "FAIL",
        "score": sum(result["drift"] for result in results) / len(results) if results else 1.0,
        "counts": dict(counts),
        "drafts": header["drafts"],
        "deferred": header["deferred"],
        "model_written": model_written(workspace.feature, targets_in(header)),
        "dismissed": header["dismissed"],
        "partial": header["selection"] is not None,
        "isolation": sorted({result["isolation"] for result in results if "isolation" in result}),
        "confinement": real["confinement"] or golden["confinement"],
        "spec": spec["spec"],
        "criteria": spec["criteria"],
        "uncovered": [criterion["id"] for criterion in spec["criteria"] if criterion["id"] not in covered],
        "report": workspace.feature.project.relative(workspace.path(DRIFT_REPORT)),
        "seeds": header["seeds"],
        "generated": header["generated"],
        "counterexamples": [],
        "vectors": results,
        "listing": workspace.listing(),
        "inputs": inputs,
    }
    write_drift(workspace, drift)
    return drift


def write_drift(workspace: Workspace, drift: Drift) -> None:
    # Python's fast JSON encoder cannot indent.
    workspace.write(DRIFT, drift, drift["inputs"], 2 if len(drift["vectors"]) < 2000 else None)
    workspace.write_text(DRIFT_REPORT, drift_markdown(drift))


def _results(workspace: Workspace, header: VectorsHeader) -> Iterator[Result]:
    targets = targets_in(header)
    fixtures = read_fixtures(workspace)
    runs = {artifact: workspace.read_records(artifact) for artifact in (GOLDEN_RUNS, REAL_RUNS)}

    def outcome(artifact: Runs, vector: Vector) -> Outcome:
        run = next(runs[artifact], Outcome())
        if run.get("id") != vector["id"]:
            raise workspace.unusable(artifact, f"has no outcome for the vector '{vector['id']}'.")
        return run

    covers: dict[str, list[str]] = {}
    for vector in workspace.read_records(VECTORS):
        covers |= {vector["id"]: vector["covers"]} if vector["covers"] else {}
        golden, real = outcome(GOLDEN_RUNS, vector), outcome(REAL_RUNS, vector)
        result = judge(vector, targets[vector["target"]], golden, real, fixtures)
        if result["status"] != "PASS":
            target = vector["target"] if vector["origin"] == "generated" else ""
            result["rerun"] = rerun_command(workspace, header, target, vector["id"])
            if target or "is_setup" in real:
                result["kind"] = failure_kind(result, golden, real)
            if "operation" in result:
                result["like"] = header["generated"][target]["operations"].get(result["operation"], [])
                result["covers"] = list(
                    dict.fromkeys(name for one in result["like"] for name in covers.get(one, ()))
                )
            if "not_run" in real:
                result["status"] = "UNCHECKED"
        yield result


def _shortfalls(workspace: Workspace, header: VectorsHeader) -> Iterator[Result]:
    """A result for each target with too few generated inputs, whose golden must not look well used."""
    for target, summary in header["generated"].items():
        if summary["shortfall"] and not (header["selection"] or {}).get("vector_ids"):
            yield {
                "id": f"generated-inputs:{target}",
                "target": target,
                "origin": "generated",
                "covers": [],
                "status": "UNCHECKED",
                "drift": 1.0,
                "match": "none",
                "reason": summary["shortfall"],
                "input": "",
                "expected": "",
                "actual": "",
                "differences": [],
                "stderr": "",
                "rerun": rerun_command(workspace, header, target, ""),
            }


def rerun_command(workspace: Workspace, header: VectorsHeader, generated_for: str, vector_id: str) -> str:
    """The command that runs one vector again. `generated_for` names its target, if it is generated."""
    words = ["goldguard", "drift", "--feature", workspace.feature.selector]
    if generated_for:
        words += ["--target", generated_for]
        words += [] if header["fuzz"] is None else ["--fuzz", str(header["fuzz"])]
        seeds = [] if tuple(header["seeds"]) == USUAL_SEEDS else header["seeds"]
        words += [word for seed in seeds for word in ("--seed", str(seed))]
    if vector_id:
        words += [f"--vector={vector_id}"] if vector_id.startswith("-") else ["--vector", vector_id]
    if real_cmd := (header["selection"] or {}).get("real_cmd"):
        words += ["--real-cmd", real_cmd]
    if project := os.environ.get("SPECIFY_INIT_DIR"):
        words = ["env", f"SPECIFY_INIT_DIR={project}", *words]
    return shlex.join(words)
