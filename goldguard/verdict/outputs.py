"""The artifact of `verify`."""

from goldguard.core.artifacts import JsonFile, Record

VERDICT = JsonFile[Record]("verdict.json", "verify")
# In place of results, for a feature that `--changed` or `drift --all` had no reason to run.
LEFT_OUT = JsonFile[Record]("left-out.json", "verify")
