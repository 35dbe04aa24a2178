"""The artifacts of the mutation stage."""

from goldguard.core.artifacts import JsonFile
from goldguard.guard.mutation.outcome import MutationResult, ShardResult

MUTATION = JsonFile[MutationResult]("mutation.json", "mutation")
MUTATION_SHARD = JsonFile[ShardResult](MUTATION.name, MUTATION.stage)  # For `Shard.artifact` to name.
