"""`drift --shard`: a part of the vectors' outcomes, and all the parts together again."""

from dataclasses import dataclass, field

from goldguard.core.artifacts import Artifact, Record, Workspace
from goldguard.core.secrets import holds_secret
from goldguard.core.shards import Shard, discard_shards, shards_present
from goldguard.golden.model.goldens import golden_files
from goldguard.golden.model.outputs import GOLDEN_RUNS, OUTCOMES, REAL_RUNS, VECTORS
from goldguard.golden.model.records import Outcome
from goldguard.golden.stages.extract import targets_in


@dataclass(frozen=True)
class Recorded:
    """Outcomes by side and vector id, and how their vectors were generated."""

    fuzz: int | None = None
    seeds: tuple[int, ...] = ()
    outcomes: dict[Artifact, dict[str, Outcome]] = field(
        default_factory=lambda: {GOLDEN_RUNS: {}, REAL_RUNS: {}}
    )


def write_shard(workspace: Workspace, part: Workspace, shard: Shard, asked: Record) -> int:
    """Pack what was run in `part` into one file that another machine can read.

    Returns its vectors' number.
    """
    header = part.read_header(VECTORS)
    inputs = header["inputs"] | part.hashes(*golden_files(part.feature, targets_in(header)))
    for side in (GOLDEN_RUNS, REAL_RUNS):
        inputs |= part.read_header(side)["inputs"]
    own = workspace.feature.project.relative(workspace.folder) + "/"
    sides = zip(part.read_records(GOLDEN_RUNS), part.read_records(REAL_RUNS), strict=True)
    discard_shards(workspace, OUTCOMES, but=shard.total)
    workspace.write_records(
        shard.artifact(OUTCOMES),
        asked | {"listing": part.listing()},
        # Masked outcomes could not be compared, so the machine that merges runs those vectors again.
        ({"golden": golden, "real": real} for golden, real in sides if not holds_secret([golden, real])),
        {name: digest for name, digest in inputs.items() if not name.startswith(own)},
    )
    return int(header["count"])


def read_recorded(workspace: Workspace) -> Recorded | None:
    """None if no shard is there. If one is, all must be, and be fresh."""
    parts = [shard.artifact(OUTCOMES) for shard in shards_present(workspace, OUTCOMES)]
    if not parts:
        return None
    first = workspace.read_header(parts[0])
    recorded = Recorded(first["fuzz"], tuple(first["seeds"]))
    for part in parts:
        header = workspace.read_header(part)
        if (header["fuzz"], header["seeds"]) != (first["fuzz"], first["seeds"]):
            raise workspace.unusable(part, "was run with another --fuzz or --seed than the first shard.")
        for record in workspace.read_records(part):
            recorded.outcomes[GOLDEN_RUNS][record["real"]["id"]] = record["golden"]
            recorded.outcomes[REAL_RUNS][record["real"]["id"]] = record["real"]
    return recorded
