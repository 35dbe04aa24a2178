"""The artifacts of the lock's half, each with the stage that writes it."""

from goldguard.core.artifacts import Artifact

LOCK_CHECK = Artifact("lock-check.json", "verify-lock")
TESTS = Artifact("tests.json", "run-tests")
MUTATION = Artifact("mutation.json", "mutation")
MUTATION_MEMO = Artifact("mutation-memo.json", "mutation")
REVIEW_PACKET = Artifact("review-packet.md", "review")
REVIEW_REQUEST = Artifact("review-request.json", "review")
REVIEW_SCHEMA = Artifact("review-answer.schema.json", "review")
REVIEW = Artifact("review.json", "review")
