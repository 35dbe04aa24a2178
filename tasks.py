"""`invoke drift`, `invoke verify` and the other goldguard tasks, run here on the example project."""

import os
from pathlib import Path

from goldguard.core.layout import find_root
from goldguard.tasks import namespace

__all__ = ["namespace"]

if find_root(os.getcwd()) is None:
    os.environ.setdefault("SPECIFY_INIT_DIR", os.path.relpath(Path(__file__).parent / "examples/parking"))
