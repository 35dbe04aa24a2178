"""The `mutation` stage, which needs both halves: the lock's tests, and the oracle's vectors and goldens."""
