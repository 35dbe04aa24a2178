"""The parts of a test's comment or docstring that name a criterion without claiming to check it."""

import re

_SENTENCE_END = re.compile(r"(?<=[.;!?])\s+")
_DISCLAIMS = re.compile(
    r"\b(?:TODO|FIXME|XXX)\b|(?i:(?:\bnot|n't|\bnever)(?: yet| be| been)? (?:cover|test|implement)(?:ed)?\b"
    r"|\bno tests?\b|\buntested\b|\bout of scope\b|\b(?:covered|tested) (?:elsewhere|in|by)\b)"
)
_COMMENTED_OUT = re.compile(r"""\b(?:def|func) [Tt]est\w*\(|\b(?:it|test)(?:\.\w+)?\((["'`]).*?\1""")


def without_disclaimers(text: str) -> str:
    """The text without sentences such as "TODO: FR-004", and without the names of tests commented out."""
    sentences = _SENTENCE_END.split(_COMMENTED_OUT.sub("", text))
    return " ".join(sentence for sentence in sentences if not _DISCLAIMS.search(sentence))
