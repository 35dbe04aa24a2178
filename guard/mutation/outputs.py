"""The artifacts of the mutation stage."""

from goldguard.core.artifacts import JsonFile, Record
from goldguard.guard.mutation.outcome import MutationResult

MUTATION = JsonFile[MutationResult]("mutation.json", "mutation")
MUTATION_SHARD = JsonFile[Record](MUTATION.name, MUTATION.stage)
MUTATION_MEMO = JsonFile[Record]("mutation-memo.json", "mutation")
