"""The artifact of `verify`."""

from goldguard.core.artifacts import Artifact

VERDICT = Artifact("verdict.json", "verify")
# In place of results, for a feature that `--changed` or `drift --all` had no reason to run.
LEFT_OUT = Artifact("left-out.json", "verify")
