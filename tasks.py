"""`invoke drift`, `invoke verify` and the other goldguard tasks."""

from goldguard.tasks import namespace

__all__ = ["namespace"]
