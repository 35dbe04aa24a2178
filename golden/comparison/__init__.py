"""Comparing an expected value with an actual one."""
