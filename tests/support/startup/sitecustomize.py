"""Loaded by each Python that a test starts. They live so briefly that collecting garbage is wasted time."""

import atexit
import gc

gc.set_threshold(200_000)
atexit.register(gc.freeze)
gc.collect = lambda generation=2: 0  # pytest calls it as it ends.
