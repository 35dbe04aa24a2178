"""Reporters that run inside the project's own tools. They import nothing of goldguard."""
