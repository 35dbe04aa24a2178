"""Files that git stores in another form than it checks out: Git LFS, other filters, and line ends."""

from collections.abc import Sequence
from pathlib import Path

from goldguard.core.git import GitError, git, git_paths
from goldguard.guard.repository.commits import Revision, read_objects
from goldguard.guard.repository.digests import possible_digests

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"
FETCH_FROM_LFS = "Run `git lfs install` and `git lfs pull`; in CI, check out with LFS."
IS_A_POINTER = f"is a Git LFS pointer, and not the file's content. {FETCH_FROM_LFS}"


def is_lfs_pointer(root: Path, name: str) -> bool:
    """Whether the work tree has only the pointer of a file that Git LFS should have filled in."""
    if not (root / name).is_file():
        return False
    with (root / name).open("rb") as file:
        looks_like_one = file.read(len(LFS_POINTER)) == LFS_POINTER
    return looks_like_one and git_paths(root, "check-attr", "filter", "--", name)[-1] == "lfs"


def checked_out(root: Path, name: str, blob: str) -> bytes | None:
    """The blob as a checkout would write it under this name. None if a filter fails."""
    try:
        return git(root, "cat-file", "--filters", f"--path={name}", blob, env={"GIT_LFS_SKIP_SMUDGE": "0"})
    except GitError:
        return None


def version_with(root: Path, history: Sequence[Revision], digest: str) -> tuple[Revision, bytes] | None:
    """The newest of a file's revisions that has this digest, and its content."""
    for revision in reversed(history):
        # The bare blob counts too, since the filters may have been others when it was committed.
        for data in (checked_out(root, revision.path, revision.blob), *read_objects(root, [revision.blob])):
            if data is not None and digest in possible_digests(data):
                return revision, data
    return None
