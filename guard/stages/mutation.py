"""`mutation`: one run, one shard of it, or its shards merged."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from goldguard.core.artifacts import Hashes, Workspace
from goldguard.core.filetypes import is_source
from goldguard.core.project import Feature
from goldguard.core.shards import Shard, discard_shards, shards_present
from goldguard.core.terminal import counted
from goldguard.core.values import digest_of
from goldguard.guard.languages.registry import LANGUAGES
from goldguard.guard.lock.current_state import oracle_files
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Lock
from goldguard.guard.lock.mutant_waivers import read_waivers
from goldguard.guard.lock.written_code import EVERY_LINE, MutationScope, ScopeOptions, find_scope
from goldguard.guard.mutation.engine import Job, mutate
from goldguard.guard.mutation.limits import read_limits
from goldguard.guard.mutation.outcome import MutationResult, RawResult, ShardResult
from goldguard.guard.mutation.outputs import MUTATION, MUTATION_SHARD
from goldguard.guard.mutation.score import OTHER_COPY, scored, verdict_of
from goldguard.guard.stages.mutation_suites import suites_of

_PROSE = (".md", ".rst")


@dataclass(frozen=True)
class MutationOptions:
    """The options of a run."""

    scope: ScopeOptions
    min_score: float | None = None


def minimum_for(feature: Feature, ledger: Ledger, stated: float | None) -> float | None:
    """The minimum score that applies. The option can raise the locked one, and never undercut it."""
    locked = ledger.oracle.settings(feature).get("min_score")
    return max((least for least in (stated, locked) if least is not None), default=None)


def run_mutation(workspace: Workspace, ledger: Ledger, options: MutationOptions) -> MutationResult:
    feature, lock = workspace.feature, ledger.status(workspace.feature).lock
    workspace.discard(MUTATION)
    scope, least = _scope(feature, ledger, options), minimum_for(feature, ledger, options.min_score)
    inputs = _inputs(workspace, lock)
    if scope.lines and (shards := shards_present(workspace, MUTATION)):
        raw = _merged(workspace, shards, _extent(scope, inputs))
    else:
        raw = _mutate(workspace, ledger, scope, inputs)
    waivers, notes = read_waivers(feature, lock)
    score = scored(raw["mutants"], raw["failures"], waivers)
    if raw["tools"]:
        notes += _skipped_notes(raw["skipped"])
    else:
        score["reason"] = scope.reason or "; ".join(dict.fromkeys(raw["skipped"].values()))
    if score["score"] == 0:
        notes.append(f"No mutant was killed. {OTHER_COPY}.")
    notes += [
        f"The mutant {mutant['id']} is waived as equivalent, but an input tells it from the code."
        for mutant in score["mutants"]
        if mutant["id"] in waivers and "vector" in mutant
    ]
    result: MutationResult = {
        "feature": feature.name,
        "verdict": verdict_of(score["score"], least),
        "inconclusive": score["score"] is None and bool(raw["tools"]),
        "min_score": least,
        "landed": scope.has_landed,
        "since": scope.since,
        "tests": "locked" if lock else "all",
        "tools": raw["tools"],
        "confinement": raw["confinement"],
        "skipped": raw["skipped"],
        "notes": notes,
        **score,
    }
    workspace.write(MUTATION, result, inputs | workspace.hashes(feature.lock_file, feature.acceptance_file))
    return result


def run_shard(workspace: Workspace, ledger: Ledger, options: MutationOptions, shard: Shard) -> ShardResult:
    lock, artifact = ledger.status(workspace.feature).lock, shard.artifact(MUTATION_SHARD)
    workspace.discard(artifact)
    discard_shards(workspace, MUTATION, but=shard.total)
    scope, inputs = _scope(workspace.feature, ledger, options), _inputs(workspace, lock)
    extent, raw = _extent(scope, inputs), _mutate(workspace, ledger, scope, inputs, shard)
    part = ShardResult(feature=workspace.feature.name, shard=str(shard), extent=extent, result=raw)
    workspace.write(artifact, part, inputs | workspace.hashes(workspace.feature.lock_file))
    return part


def _scope(feature: Feature, ledger: Ledger, options: MutationOptions) -> MutationScope:
    scope = find_scope(feature, ledger, options.scope)
    is_required = "mutation" in ledger.oracle.settings(feature).get("require", [])
    is_asked_for = is_required or minimum_for(feature, ledger, options.min_score) is not None
    if options.scope.among_all and scope.has_successor and not (is_asked_for or options.scope.fork):
        command = f"goldguard mutation --feature {feature.selector}"
        reason = f"later features have been locked since; `{command}` runs it"
        return MutationScope(since=scope.since, reason=reason)
    return scope


def _mutate(
    workspace: Workspace, ledger: Ledger, scope: MutationScope, inputs: Hashes, shard: Shard | None = None
) -> RawResult:
    suites = suites_of(workspace.feature.project, ledger.status(workspace.feature).lock)
    vectors = partial(ledger.oracle.mutant_vectors, workspace)
    tools = [tool for language in LANGUAGES if (tool := language.mutation_tool())]
    return mutate(workspace, Job(scope.lines, tools, suites, vectors, read_limits(), inputs, shard))


def _merged(workspace: Workspace, shards: list[Shard], extent: str) -> RawResult:
    parts: list[RawResult] = []
    for shard in shards:
        part = workspace.read(artifact := shard.artifact(MUTATION_SHARD))
        if part.get("shard") != str(shard):
            raise workspace.unusable(artifact, f"holds another shard than {shard}.")
        if part["extent"] != extent:
            causes = "on other code, or with another --base, --path, --all or --min-score"
            raise workspace.unusable(artifact, f"is stale: it was run {causes}.")
        parts.append(part["result"])
        if parts[-1]["skipped"] != parts[0]["skipped"]:
            raise workspace.unusable(artifact, f"was run with other tools than shard {shards[0]}.")
    return parts[-1] | {
        "mutants": [mutant for raw in parts for mutant in raw["mutants"]],
        "failures": list(dict.fromkeys(failure for raw in parts for failure in raw["failures"])),
        "confinement": "; ".join(dict.fromkeys(raw["confinement"] for raw in parts if raw["confinement"])),
    }


def _extent(scope: MutationScope, inputs: Hashes) -> str:
    """A digest of the scope. It changes with a new source file, unlike an artifact's recorded inputs."""
    lines = {file: lines is EVERY_LINE or sorted(lines) for file, lines in scope.lines.items()}
    return digest_of([lines, sorted(filter(is_source, inputs))])


def _inputs(workspace: Workspace, lock: Lock | None) -> Hashes:
    feature = workspace.feature
    checks = {*oracle_files(feature), *(lock.content.files if lock else ())}
    checks.discard(feature.project.relative(feature.acceptance_file))
    own = [feature.spec, feature.plan, feature.project.settings_file]
    own += [feature.root / name for name in checks]
    code = {name: digest for name, digest in workspace.code_hashes().items() if not name.endswith(_PROSE)}
    return dict(sorted((code | workspace.hashes(*own)).items()))


def _skipped_notes(skipped: dict[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(skipped.values()):
        first, *others = (file for file in skipped if skipped[file] == reason)
        more = f" and {counted(len(others), 'other file')}" if others else ""
        yield f"Not mutated: {first}{more}, because {reason}."
