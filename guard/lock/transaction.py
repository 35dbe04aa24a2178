"""Changes to the repository that either all happen or leave no trace."""

import fcntl
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.artifacts import artifacts_folder
from goldguard.core.errors import CheckFailed
from goldguard.core.files import write_atomic
from goldguard.core.git import GitError, git, git_paths, git_text
from goldguard.guard.lock.repository import literal, require_head

# Tells our own pre-commit hook that a lock is between two of its commits.
COMMITTING = "GOLDGUARD_COMMITTING"


@dataclass(frozen=True)
class CommitOptions:
    """How the user wants our commits made: with their own message, and with or without git's hooks."""

    message: str = ""
    no_verify: bool = False


USUAL_COMMITS = CommitOptions()


class Transaction:
    def __init__(self, root: Path, undo: ExitStack, options: CommitOptions):
        self.root = root
        self._options = options
        self._undo = undo

    def write(self, path: Path, text: str) -> None:
        self._undo.callback(_put_back(path))
        write_atomic(path, text)

    def move(self, old: Path, new: Path) -> None:
        os.renames(old, new)
        self._undo.callback(os.renames, new, old)

    def commit(self, paths: Collection[str], message: str) -> str:
        """Commit these paths and no others, whatever else is staged. The project's hooks run."""
        root, head = self.root, require_head(self.root)
        self._undo.callback(_put_back(root / git_text(root, "rev-parse", "--git-path", "index")))
        self._undo.callback(self._return_to, head)
        committed = set(git_paths(root, "ls-tree", "-r", "--name-only", "HEAD"))
        present = [path for path in paths if os.path.lexists(root / path)]
        known = present + [path for path in paths if path in committed and not os.path.lexists(root / path)]
        from_stdin = ("--pathspec-from-file=-", "--pathspec-file-nul")
        try:
            git(root, "add", "--force", *from_stdin, stdin=_listing(present))
            options: tuple[str, ...] = (
                "--quiet",
                "--only",
                "--allow-empty",
                "--message",
                self._options.message or message,
            )
            options += ("--no-verify",) * self._options.no_verify
            git(root, "commit", *options, *from_stdin, stdin=_listing(known), env={COMMITTING: "1"})
        except GitError as error:
            raise CheckFailed(f"Nothing was committed. {error}") from None
        return require_head(root)

    def _return_to(self, head: str) -> None:
        if require_head(self.root) != head:
            git(self.root, "update-ref", "-m", "goldguard: undo an unfinished change", "HEAD", head)


@contextmanager
def transaction(root: Path, options: CommitOptions = USUAL_COMMITS) -> Iterator[Transaction]:
    require_head(root)
    with (artifacts_folder(root) / ".committing").open("w") as turn, ExitStack() as undo:
        fcntl.flock(turn, fcntl.LOCK_EX)
        yield Transaction(root, undo, options)
        undo.pop_all()


def _put_back(path: Path) -> Callable[[], None]:
    if not path.exists():
        return lambda: path.unlink(missing_ok=True)
    saved = path.read_bytes()
    return lambda: write_atomic(path, saved)


def _listing(paths: Collection[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in literal(sorted(paths)))
