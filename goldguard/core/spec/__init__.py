"""Reading a Spec Kit spec: its Markdown, and the criteria in it."""

from goldguard.core.spec.blocks import Block, Document
from goldguard.core.spec.criteria import Criterion, find_criteria, find_unlisted, read_criteria, stories_of
from goldguard.core.spec.document import parse_document, read_document

__all__ = [
    "Block",
    "Criterion",
    "Document",
    "find_criteria",
    "find_unlisted",
    "parse_document",
    "read_criteria",
    "read_document",
    "stories_of",
]
