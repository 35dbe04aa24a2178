"""Putting goldguard into a project, taking it out again, and checking that it works there."""
