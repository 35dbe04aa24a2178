"""Reading the file in which probes record that they ran."""

from __future__ import annotations


def take_hits(path: str) -> list[int]:
    """The probes that ran since the last call."""
    with open(path, "r+b") as file:
        marks = file.read()
        file.seek(0)
        file.write(bytes(len(marks)))
    return [probe for probe, mark in enumerate(marks) if mark]
