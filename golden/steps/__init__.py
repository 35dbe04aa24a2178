"""The steps of a scenario, and the names in them.

A model's worker imports this package in the project's Python, so it keeps to the stdlib of 3.8.
"""
