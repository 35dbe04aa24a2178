"""A review holds for the code, spec and lock that it judged, and for no others."""

from goldguard.core.artifacts import Record, Workspace
from goldguard.core.filetypes import is_source
from goldguard.guard.lock.model import Lock, digest_of
from goldguard.guard.review.outputs import REVIEW


def binding_of(workspace: Workspace, lock: Lock | None) -> str:
    """Notices a new source file, which an artifact's recorded inputs cannot.

    Accepting an amendment keeps it.
    """
    sources = {name: digest for name, digest in workspace.code_hashes().items() if is_source(name)}
    return digest_of([sources, workspace.hashes(workspace.feature.spec), lock and lock.content.state])[:16]


def current_review(workspace: Workspace, lock: Lock | None) -> Record | None:
    review = workspace.read_if_fresh(REVIEW)
    return review if review and review["packet"] == binding_of(workspace, lock) else None
