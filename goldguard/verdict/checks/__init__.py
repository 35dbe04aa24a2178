"""The checks of `verify`, one a module. `base.py` has their interface, and `../verify.py` their order."""
