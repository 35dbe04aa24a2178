"""`goldguard mutation`."""

from collections.abc import Sequence

from goldguard.commands.selecting import Scope
from goldguard.core.artifacts import Record, open_workspace
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.shards import Shard, discard_shards
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.guard.lock.written_code import Bounds
from goldguard.guard.mutation.outputs import MUTATION
from goldguard.guard.mutation.report import print_mutation, shortfall
from goldguard.guard.stages.mutation import Request, run_mutation, run_shard
from goldguard.scope import features_to_verify


def run_mutants(
    scope: Scope, paths: Sequence[str], min_score: float | None, shard: Shard | None, as_json: bool
) -> None:
    if paths and scope.every:
        raise InputError("--all takes everything.", "Drop --all, or --path.")
    features, ledger, anchors = scope.resolve(features_to_verify)
    request = Request(
        Bounds(anchors.base.fork_commit if anchors.base else None, paths, scope.every), min_score
    )
    results: dict[str, Record] = {}
    for feature in features:
        with open_workspace(feature) as workspace:
            if not shard:
                discard_shards(workspace, MUTATION)
            result = results[feature.name] = (
                run_shard(workspace, ledger, request, shard)
                if shard
                else run_mutation(workspace, ledger, request)
            )
        if not as_json:
            (_print_shard if shard else print_mutation)(result)
    if not features:
        note("No feature has a lock or vectors, so nothing was mutated.", "yellow")
    is_short = not shard and any(map(shortfall, results.values()))
    if as_json and not scope.every:
        print_json(results[features[0].name])
    elif as_json:
        has_passed = any(result.get("verdict") == "PASS" for result in results.values())
        print_json(
            {"verdict": "FAIL" if is_short else "PASS" if has_passed else "NOT_RUN", "features": results}
        )
    if is_short:
        raise CheckFailed


def _print_shard(part: Record) -> None:
    for failure in part["harvest"]["failures"]:
        say(f"[!] Inconclusive: {failure}", "yellow")
    mutants = counted(len(part["harvest"]["mutants"]), "mutant")
    say(f"{part['feature']}, shard {part['shard']}: {mutants}. `verify` merges the shards.")
