"""The harness: what can change a locked test's outcome from outside the test."""

from goldguard.guard.harness.free_options import deciding_words
from goldguard.guard.harness.frozen import Harness, HarnessChange, is_harness_file

__all__ = ["Harness", "HarnessChange", "deciding_words", "is_harness_file"]
