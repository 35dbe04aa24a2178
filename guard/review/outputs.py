"""The artifacts of a review."""

from goldguard.core.artifacts import Artifact, JsonFile, Record

REVIEW_PACKET = Artifact("review-packet.md", "review")
REVIEW_REQUEST = JsonFile[Record]("review-request.json", "review")
REVIEW_SCHEMA = JsonFile[Record]("review-answer.schema.json", "review")
REVIEW = JsonFile[Record]("review.json", "review")
