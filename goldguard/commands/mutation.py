"""`goldguard mutation`."""

from collections.abc import Sequence

from goldguard.commands.features import FeatureOptions
from goldguard.core.artifacts import open_workspace
from goldguard.core.errors import CheckFailed, InputError
from goldguard.core.shards import Shard, discard_shards
from goldguard.core.terminal import counted, note, print_json, say
from goldguard.guard.lock.written_code import ScopeOptions
from goldguard.guard.mutation.outcome import MutationResult, ShardResult
from goldguard.guard.mutation.outputs import MUTATION
from goldguard.guard.mutation.report import print_mutation, shortfall
from goldguard.guard.mutation.score import count_tried
from goldguard.guard.stages.mutation import MutationOptions, run_mutation, run_shard
from goldguard.guard.stages.mutation_budget import Budget
from goldguard.scope import features_to_verify


def run_mutants(
    scope: FeatureOptions, paths: Sequence[str], min_score: float | None, shard: Shard | None, as_json: bool
) -> None:
    if paths and scope.every:
        raise InputError("--all takes everything.", "Drop --all, or --path.")
    features, ledger, constraints = scope.resolve(features_to_verify)
    fork = constraints.base.fork_commit if constraints.base else None
    request = MutationOptions(ScopeOptions(fork, paths, scope.every), min_score, Budget(features))
    results: dict[str, MutationResult] = {}
    parts: dict[str, ShardResult] = {}
    for feature in features:
        with open_workspace(feature) as workspace:
            if shard:
                parts[feature.name] = run_shard(workspace, ledger, request, shard)
            else:
                discard_shards(workspace, MUTATION)
                results[feature.name] = run_mutation(workspace, ledger, request)
        if shard and not as_json:
            _print_shard(parts[feature.name])
        elif not as_json:
            print_mutation(results[feature.name])
    if not features:
        note("No feature has a lock or vectors, so nothing was mutated.", "yellow")
    is_short = any(map(shortfall, results.values()))
    if as_json and not scope.every:
        print_json((results or parts)[features[0].name])
    elif as_json:
        verdict = "PASS" if any(result["verdict"] == "PASS" for result in results.values()) else "NOT_RUN"
        print_json({"verdict": "FAIL" if is_short else verdict, "features": results or parts})
    if is_short:
        raise CheckFailed


def _print_shard(part: ShardResult) -> None:
    for failure in part["result"]["failures"]:
        say(f"[!] Inconclusive: {failure}", "yellow")
    mutants = part["result"]["mutants"]
    tried = f"tried {count_tried(mutants):,} of {counted(len(mutants), 'mutant')}"
    uncounted = "" if part["result"]["is_counted"] else ", with no time to count the rest"
    say(f"{part['feature']}, shard {part['shard']}: {tried}{uncounted}. `verify` merges the shards.")
