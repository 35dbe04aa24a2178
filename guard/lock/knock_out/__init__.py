"""The knock-out: proving checks that pass by taking the feature's code away. docs/proof.md describes it."""

from goldguard.guard.lock.knock_out.proof import knock_out

__all__ = ["knock_out"]
