"""Mutation testing of Go code."""
