"""The digest that ties a review to the code, spec and lock that it judged."""

from goldguard.core.artifacts import Workspace
from goldguard.core.filetypes import is_source
from goldguard.core.values import digest_of
from goldguard.guard.lock.model import Lock
from goldguard.guard.review.outputs import REVIEW, Review


def binding_of(workspace: Workspace, lock: Lock | None) -> str:
    """Return a digest that a new source file changes, and that accepting an amendment keeps."""
    sources = {name: digest for name, digest in workspace.code_hashes().items() if is_source(name)}
    return digest_of([sources, workspace.hashes(workspace.feature.spec), lock and lock.content.state])[:16]


def current_review(workspace: Workspace, lock: Lock | None) -> Review | None:
    review = workspace.read_if_fresh(REVIEW)
    return review if review and review["packet"] == binding_of(workspace, lock) else None
