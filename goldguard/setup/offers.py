"""The lines that bring our commands into a project's own tools.

They are only shown: these files are a person's, and a lock may hold them as part of its harness.
"""

from pathlib import Path

_LINES = {
    "Makefile": ["include $(shell goldguard makefile)"],
    "tasks.py": [
        "from invoke import Collection",
        "from goldguard.tasks import namespace as goldguard",
        "namespace = Collection(goldguard)  # list your own tasks here too",
    ],
    "noxfile.py": ["import goldguard.sessions"],
}


def offers(root: Path) -> dict[str, list[str]]:
    return {
        name: lines
        for name, lines in _LINES.items()
        if not ((root / name).is_file() and b"goldguard" in (root / name).read_bytes())
    }
