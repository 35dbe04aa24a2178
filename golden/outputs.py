"""The artifacts of the oracle, each with the stage that writes it."""

from goldguard.core.artifacts import Artifact

CRITERIA = Artifact("criteria.json", "extract")
VECTORS = Artifact("vectors.jsonl", "extract", is_exact=True)
VECTOR_LIST = Artifact("test-vectors.md", "extract")
SANDBOXES = Artifact("sandbox/fixtures.json", "sandbox-up", is_exact=True)
GOLDEN_RUNS = Artifact("golden.jsonl", "run-golden", is_exact=True)
REAL_RUNS = Artifact("real.jsonl", "run-real", is_exact=True)
OUTCOMES = Artifact("outcomes.jsonl", "drift")  # Only ever in shards.
DRIFT = Artifact("drift.json", "compare")
DRIFT_REPORT = Artifact("drift-report.md", "compare")
COUNTEREXAMPLES = Artifact("counterexamples.jsonl", "shrink")
SNAPSHOTS = Artifact("snapshots.json", "run-real")
SKIPPED_GOLDENS = Artifact("auto-golden.json", "auto-golden")
SUGGESTIONS = Artifact("suggestions.md", "run-real")
OFFERED_DRAFTS = Artifact("scaffold.json", "scaffold")
