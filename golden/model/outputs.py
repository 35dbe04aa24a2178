"""The artifacts of the oracle, each with the stage that writes it."""

from goldguard.core.artifacts import Artifact, JsonFile, JsonLines, Record
from goldguard.golden.model.records import Drift

CRITERIA = JsonFile[Record]("criteria.json", "extract")
VECTORS = JsonLines[Record, Record]("vectors.jsonl", "extract", is_exact=True)
VECTOR_LIST = Artifact("test-vectors.md", "extract")
SANDBOXES = JsonFile[Record]("sandbox/fixtures.json", "sandbox-up", is_exact=True)
GOLDEN_RUNS = JsonLines[Record, Record]("golden.jsonl", "run-golden", is_exact=True)
REAL_RUNS = JsonLines[Record, Record]("real.jsonl", "run-real", is_exact=True)
OUTCOMES = JsonLines[Record, Record]("outcomes.jsonl", "drift")  # Only ever in shards.
DRIFT = JsonFile[Drift]("drift.json", "compare")
DRIFT_REPORT = Artifact("drift-report.md", "compare")
COUNTEREXAMPLES = JsonLines[Record, Record]("counterexamples.jsonl", "shrink")
SNAPSHOTS = JsonFile[Record]("snapshots.json", "run-real")
SKIPPED_GOLDENS = JsonFile[Record]("auto-golden.json", "auto-golden")
SUGGESTIONS = Artifact("suggestions.md", "run-real")
OFFERED_DRAFTS = JsonFile[Record]("scaffold.json", "scaffold")
