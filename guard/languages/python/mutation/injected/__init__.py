"""Loaded by the project's own interpreter, which has neither goldguard nor mutmut."""
