"""`mutation`: one run, one shard of it, or its shards merged."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import partial

from goldguard.core.artifacts import Hashes, Record, Workspace
from goldguard.core.filetypes import is_source
from goldguard.core.project import Feature
from goldguard.core.shards import Shard, discard_shards, shards_present
from goldguard.core.terminal import counted
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import Lock, digest_of
from goldguard.guard.lock.mutant_waivers import read_waivers
from goldguard.guard.lock.survey import oracle_files
from goldguard.guard.lock.written_code import EVERY_LINE, Bounds, Scope, find_scope
from goldguard.guard.mutation.engine import Harvest, Job, mutate
from goldguard.guard.mutation.limits import read_limits
from goldguard.guard.mutation.outcome import MutationResult
from goldguard.guard.mutation.outputs import MUTATION, MUTATION_SHARD
from goldguard.guard.mutation.score import OTHER_COPY, scored, verdict_of

_PROSE = (".md", ".rst")


@dataclass(frozen=True)
class Request:
    bounds: Bounds
    min_score: float | None = None


def minimum_for(feature: Feature, ledger: Ledger, stated: float | None) -> float | None:
    """The option can raise the locked minimum, and never undercut it."""
    return max(
        (least for least in (stated, ledger.oracle.settings(feature).get("min_score")) if least is not None),
        default=None,
    )


def run_mutation(workspace: Workspace, ledger: Ledger, request: Request) -> MutationResult:
    feature, lock = workspace.feature, ledger.standing(workspace.feature).lock
    workspace.discard(MUTATION)
    scope, least = _scope(feature, ledger, request), minimum_for(feature, ledger, request.min_score)
    inputs = _inputs(workspace, lock)
    if scope.lines and (shards := shards_present(workspace, MUTATION)):
        harvest = _merged(workspace, shards, _extent(scope, inputs))
    else:
        harvest = _harvest(workspace, ledger, lock, scope, inputs, None)
    waivers, notes = read_waivers(feature, lock)
    score = scored(harvest.mutants, harvest.failures, waivers)
    skipped = _skipped_notes(harvest.skipped)
    if not harvest.tools:
        score["reason"] = scope.reason or "; ".join(dict.fromkeys(harvest.skipped.values()))
    notes += [f"Not mutated: {note}." for note in (skipped if harvest.tools else [])]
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
        "inconclusive": score["score"] is None and bool(harvest.tools),
        "min_score": least,
        "landed": scope.has_landed,
        "since": scope.since,
        "tests": "locked" if lock else "all",
        "tools": harvest.tools,
        "confinement": harvest.confinement,
        "skipped": harvest.skipped,
        "notes": notes,
        **score,
    }
    workspace.write(MUTATION, result, inputs | workspace.hashes(feature.lock_file, feature.acceptance_file))
    return result


def run_shard(workspace: Workspace, ledger: Ledger, request: Request, shard: Shard) -> Record:
    """A part has no score and no verdict."""
    lock, artifact = ledger.standing(workspace.feature).lock, shard.artifact(MUTATION_SHARD)
    workspace.discard(artifact)
    discard_shards(workspace, MUTATION, but=shard.total)
    scope, inputs = _scope(workspace.feature, ledger, request), _inputs(workspace, lock)
    part = {
        "feature": workspace.feature.name,
        "shard": str(shard),
        "extent": _extent(scope, inputs),
        "harvest": asdict(_harvest(workspace, ledger, lock, scope, inputs, shard)),
    }
    workspace.write(artifact, part, inputs | workspace.hashes(workspace.feature.lock_file))
    return part


def _scope(feature: Feature, ledger: Ledger, request: Request) -> Scope:
    scope = find_scope(feature, ledger, request.bounds)
    is_asked_for = minimum_for(
        feature, ledger, request.min_score
    ) is not None or "mutation" in ledger.oracle.settings(feature).get("require", [])
    if request.bounds.among_all and scope.has_successor and not (is_asked_for or request.bounds.fork):
        command = f"goldguard mutation --feature {feature.selector}"
        return Scope(since=scope.since, reason=f"later features have been locked since; `{command}` runs it")
    return scope


def _harvest(
    workspace: Workspace, ledger: Ledger, lock: Lock | None, scope: Scope, inputs: Hashes, shard: Shard | None
) -> Harvest:
    vectors = partial(ledger.oracle.mutant_vectors, workspace)
    limits = read_limits()
    if not scope.lines:
        return Harvest()
    return mutate(workspace, Job(scope, lock.content.tests if lock else None, limits, inputs, vectors, shard))


def _merged(workspace: Workspace, shards: list[Shard], extent: str) -> Harvest:
    merged = Harvest()
    for shard in shards:
        part = workspace.read(shard.artifact(MUTATION_SHARD))
        if part.get("shard") != str(shard):
            raise workspace.unusable(shard.artifact(MUTATION_SHARD), f"holds another shard than {shard}.")
        if part["extent"] != extent:
            problem = (
                "is stale: it was run on other code, or with another --base, --path, --all or --min-score."
            )
            raise workspace.unusable(shard.artifact(MUTATION_SHARD), problem)
        harvest = Harvest(**part["harvest"])
        if shard.index > 1 and harvest.skipped != merged.skipped:
            raise workspace.unusable(
                shard.artifact(MUTATION_SHARD), f"was run with other tools than shard {shards[0]}."
            )
        merged.mutants += harvest.mutants
        merged.failures += [failure for failure in harvest.failures if failure not in merged.failures]
        merged.tools, merged.skipped = harvest.tools, harvest.skipped
        held = dict.fromkeys([*merged.confinement.split("; "), harvest.confinement])
        merged.confinement = "; ".join(filter(None, held))
    return merged


def _extent(scope: Scope, inputs: Hashes) -> str:
    """It notices a new source file, which an artifact's recorded inputs cannot."""
    lines = {file: lines is EVERY_LINE or sorted(lines) for file, lines in scope.lines.items()}
    return digest_of([lines, sorted(filter(is_source, inputs))])


def _inputs(workspace: Workspace, lock: Lock | None) -> Hashes:
    feature = workspace.feature
    checks = {*oracle_files(feature), *(lock.content.files if lock else ())}
    checks.discard(feature.project.relative(feature.acceptance_file))
    own = [
        feature.spec,
        feature.plan,
        feature.project.settings_file,
        *(feature.root / name for name in checks),
    ]
    code = {name: digest for name, digest in workspace.code_hashes().items() if not name.endswith(_PROSE)}
    return dict(sorted((code | workspace.hashes(*own)).items()))


def _skipped_notes(skipped: dict[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for file, reason in skipped.items():
        by_reason[reason].append(file)
    return [
        f"{files[0]}{' and ' + counted(len(files) - 1, 'other file') if files[1:] else ''}, because {reason}"
        for reason, files in by_reason.items()
    ]
