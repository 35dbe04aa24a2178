"""`drift --shard`: a part of the vectors' outcomes, and all the parts together again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from goldguard.core.artifacts import Workspace
from goldguard.core.secrets import holds_secret
from goldguard.core.shards import Shard, discard_shards, shards_present
from goldguard.golden.model.goldens import golden_files
from goldguard.golden.model.outputs import GOLDEN_RUNS, OUTCOMES, REAL_RUNS, VECTORS, Outcomes, ShardHeader
from goldguard.golden.model.records import Outcome
from goldguard.golden.stages.extract import targets_in


@dataclass(frozen=True)
class Recorded:
    """The outcomes that shards have recorded, by vector id, and how their vectors were generated."""

    fuzz: int | None = None
    seeds: tuple[int, ...] = ()
    golden: dict[str, Outcome] = field(default_factory=dict)
    real: dict[str, Outcome] = field(default_factory=dict)


def write_shard(
    workspace: Workspace, part: Workspace, shard: Shard, fuzz: int | None, seeds: Sequence[int]
) -> int:
    """Pack what was run in `part` into one file for another machine. Returns the number of vectors."""
    header = part.read_header(VECTORS)
    inputs = header["inputs"] | part.hashes(*golden_files(part.feature, targets_in(header)))
    for side in (GOLDEN_RUNS, REAL_RUNS):
        inputs |= part.read_header(side)["inputs"]
    own = workspace.feature.project.relative(workspace.folder) + "/"
    sides = zip(part.read_records(GOLDEN_RUNS), part.read_records(REAL_RUNS), strict=True)
    discard_shards(workspace, OUTCOMES, but=shard.total)
    workspace.write_records(
        shard.artifact(OUTCOMES),
        ShardHeader(fuzz=fuzz, seeds=list(seeds), listing=part.listing()),
        # Masked outcomes could not be compared, so the machine that merges runs those vectors again.
        (Outcomes(golden=golden, real=real) for golden, real in sides if not holds_secret([golden, real])),
        {name: digest for name, digest in inputs.items() if not name.startswith(own)},
    )
    return header["count"]


def read_recorded(workspace: Workspace) -> Recorded | None:
    """What the shards ran, or None if there is none. If one is there, all must be, and be fresh."""
    parts = [shard.artifact(OUTCOMES) for shard in shards_present(workspace, OUTCOMES)]
    if not parts:
        return None
    first = workspace.read_header(parts[0])
    recorded = Recorded(first["fuzz"], tuple(first["seeds"]))
    for part in parts:
        header = workspace.read_header(part)
        if (header["fuzz"], header["seeds"]) != (first["fuzz"], first["seeds"]):
            raise workspace.unusable(part, "was run with another --fuzz or --seed than the first shard.")
        for sides in workspace.read_records(part):
            recorded.golden[sides["real"]["id"]] = sides["golden"]
            recorded.real[sides["real"]["id"]] = sides["real"]
    return recorded
