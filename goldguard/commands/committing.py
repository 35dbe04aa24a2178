"""What the commands that commit share."""

from collections.abc import Iterator
from contextlib import contextmanager

from goldguard.core.terminal import counted, say
from goldguard.guard.repository.transaction import CommitOptions


@contextmanager
def committing(message: str, no_verify: bool, as_json: bool = False) -> Iterator[CommitOptions]:
    """The user's options for the commits. Afterwards their files are listed, also if a later step failed."""
    commits = CommitOptions(message, no_verify)
    try:
        yield commits
    finally:
        if commits.committed and not as_json:
            heading = f"Committed {counted(len(commits.committed), 'file')}:"
            say("\n  ".join([heading, *sorted(commits.committed)]), "dim")
