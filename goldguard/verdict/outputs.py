"""The artifact of `verify`."""

from goldguard.core.artifacts import Artifact

VERDICT = Artifact("verdict.json", "verify")
