"""Mutation testing of Python code."""
