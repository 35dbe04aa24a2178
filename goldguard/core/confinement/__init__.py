"""Confinement: the operating system keeps what goldguard makes up from doing harm.

`confined.py` is the way in. On Linux each run starts through `launcher.py`, so that module and those
that it imports load only the quickest parts of the standard library.
"""
