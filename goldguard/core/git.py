"""Calling git."""

import os
from collections.abc import Sequence
from pathlib import Path

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.interrupts import end_git

# Set when git runs us from a hook. They would aim our calls at another repository or index.
REPOSITORY_VARIABLES = frozenset(
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_COMMON_DIR GIT_DIR GIT_INDEX_FILE GIT_NAMESPACE"
    " GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_WORK_TREE".split()
)


class GitError(InputError):
    """The error when git is missing or refuses, with its exit `status`."""

    def __init__(self, problem: str, remedy: str = "", status: int | None = None):
        super().__init__(problem, remedy)
        self.status = status


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    ok: Sequence[int] = (0,),
    env: dict[str, str] | None = None,
) -> bytes:
    """Run git in the folder and return what it printed."""
    import sh  # Slow to load, and not every command needs git.

    inherited = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    try:
        finished = sh.Command("git")(
            *arguments,
            _cwd=str(folder),
            _env=inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"} | (env or {}),
            _in=iter([stdin]),
            _ok_code=list(ok),
            _tty_out=False,
            _no_pipe=True,
            _out_bufsize=2**16,
            _return_cmd=True,
            _decode_errors="replace",
        )
    except sh.CommandNotFound:
        raise GitError("git is not on PATH.", "Install git.") from None
    except sh.ErrorReturnCode as error:
        reason = (error.stderr or error.stdout).decode(errors="replace").strip()
        raise GitError(f"`git {' '.join(arguments[:3])}` failed: {reason}", status=error.exit_code) from None
    except KeyboardInterrupt:
        end_git()
        raise
    return bytes(finished.stdout)


def git_text(folder: Path, *arguments: str, ok: Sequence[int] = (0,)) -> str:
    return os.fsdecode(git(folder, *arguments, ok=ok)).rstrip("\n")


def git_paths(folder: Path, command: str, *arguments: str) -> list[str]:
    """The paths that a listing command prints, whatever characters they hold."""
    return [path for path in os.fsdecode(git(folder, command, "-z", *arguments)).split("\0") if path]


def is_tracked(root: Path, path: str | Path) -> bool:
    """True if git has the file, or any file in the folder."""
    return bool(layout.git_folder(str(root)) and git_paths(root, "ls-files", "--", f":(literal){path}"))
