"""The code that a feature wrote, without the commit messages and notes that explain it."""

from goldguard.core import layout
from goldguard.core.credentials import is_env_file
from goldguard.core.filetypes import is_source
from goldguard.core.git import git, git_paths
from goldguard.core.project import Project
from goldguard.core.tree import code_files
from goldguard.guard.repository.commits import PLAIN_DIFF, literal

_MAX_BYTES = 400_000
_MAX_FILES = 300


def code_diff(project: Project, since: str) -> tuple[str, list[str]]:
    """The diff, and the changed files that it omits: notes, .env files, and those there was no room for."""
    root = project.root
    untracked = set(git_paths(root, "ls-files", "--others", "--exclude-standard")) & set(code_files(root))
    changed = git_paths(root, "diff", "--name-only", "--no-renames", "--relative", since, "--")
    names = [name for name in changed if not name.startswith((f"{layout.SPECS}/", f"{layout.SPECIFY}/"))]
    pieces: list[bytes] = []
    left_out, room = [], _MAX_BYTES
    for name in sorted({*names, *untracked}, key=lambda name: (not is_source(name), name)):
        shown = is_source(name) or (name not in untracked and not name.endswith((".md", ".txt")))
        # Its diff would also show the secrets that it no longer holds.
        shown = shown and not is_env_file(name.rpartition("/")[2])
        piece = b""
        if shown and len(pieces) < _MAX_FILES:
            span = ["--no-index", "--", "/dev/null", name]
            if name not in untracked:
                span = [since, "--", *literal([name])]
            piece = git(root, "diff", *PLAIN_DIFF, *span, ok=(0, 1))
        if 0 < len(piece) <= room:
            pieces.append(piece)
            room -= len(piece)
        else:
            left_out.append(name)
    return b"".join(pieces).decode(errors="replace"), left_out
