"""Modules that import next to nothing, so that the hook can load them before every tool call."""
