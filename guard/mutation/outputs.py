"""The artifacts of the mutation stage."""

from goldguard.core.artifacts import JsonFile, Record

MUTATION = JsonFile[Record]("mutation.json", "mutation")
MUTATION_MEMO = JsonFile[Record]("mutation-memo.json", "mutation")
