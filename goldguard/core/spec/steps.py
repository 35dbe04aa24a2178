"""Given, When and Then: in prose, in lists and in fenced Gherkin."""

import re
from collections.abc import Iterator
from dataclasses import replace

from goldguard.core.spec.blocks import CODE, END_STRONG, STRONG, Block
from goldguard.core.spec.vocabulary import AND, GIVEN, RETURNS, SCENARIO, THEN, WHEN, fold

# Only the first scenario gets more of a background, or the text would grow as their product.
_MAX_REPEATED_BACKGROUND = 300

_OPENING = re.compile(rf"[\W_]{{0,6}}(?:(?P<given>{GIVEN})|(?P<when>{WHEN})|(?P<then>{THEN})|(?P<and>{AND}))")
_THEN = re.compile(THEN)
_WHEN = re.compile(WHEN)
_RESULT = re.compile(
    rf"(?:[,、] ?(?:\S{{1,40}} ){{0,3}}{RETURNS}|[-=]>|[→⇒]) ?(?:[{CODE}\d\[{{\"'-]|true|false|null|none)"
)
_STRONG_START = re.compile(f"{STRONG}(?:{GIVEN}|{WHEN})[^{END_STRONG}]{{0,6}}{END_STRONG}")
_STRONG_THEN = re.compile(f"{STRONG}{THEN}[^{END_STRONG}]{{0,6}}{END_STRONG}")
_TITLED_GIVEN = re.compile(rf"[^:\n]{{1,100}}[:\n]\W{{0,4}}{GIVEN}")
_SHORT_STRONG = re.compile(f"{STRONG}[^{END_STRONG}]{{1,16}}{END_STRONG}")
_GHERKIN_TITLE = re.compile(rf"(?:{SCENARIO}|example)\s*[\d.]*\s*:")
_GHERKIN_GROUP = re.compile(r"(?:feature|rule|background|contexte?o?|antecedentes|grundlage|背景|배경)\s*:")


def opening_step(text: str) -> str | None:
    """The keyword that the text starts with, in English: "given", "when", "then" or "and"."""
    match = _OPENING.match(fold(text[:40]))
    return match.lastgroup if match else None


def has_then(text: str) -> bool:
    return bool(_THEN.search(fold(text)))


def states_result(text: str) -> bool:
    """Whether a Given goes on to its own outcome without a Then, as in "Given `[1,2]`, returns `3`"."""
    return bool(_RESULT.search(fold(text)))


def has_steps(text: str) -> bool:
    """Whether the text is a whole scenario, from its start to its outcome."""
    folded = fold(text)
    if (start := _STRONG_START.search(folded)) and _STRONG_THEN.search(folded, start.end()):
        return True
    has_given = opening_step(text) == "given" or _TITLED_GIVEN.match(folded)
    return bool(has_given and (_THEN.search(folded) or _WHEN.search(folded)))


def looks_like_steps(text: str) -> bool:
    """True for three short emphasised words, the first at the start: the template in any language."""
    return text.startswith(STRONG) and len(_SHORT_STRONG.findall(text)) >= 3


def gherkin_scenarios(code: Block) -> list[Block]:
    """Each scenario of a code block as a paragraph, with the background that applies to it as a child."""
    if code.language not in ("", "gherkin", "feature", "cucumber", "text", "txt", "bdd", "plaintext"):
        return []
    scenarios = []
    background: list[Block] = []
    for lines in _gherkin_groups(code):
        block = Block("paragraph", lines[0][0], lines[-1][0], "\n".join(text for _, text in lines))
        title = fold(lines[0][1])
        if _GHERKIN_GROUP.match(title):
            background = [] if title.startswith(("feature", "rule")) else [block]
        elif any(opening_step(text) in ("given", "when") for _, text in lines) or (
            _GHERKIN_TITLE.match(title) and code.language in ("gherkin", "feature")
        ):
            block.children = background
            background = [replace(part, text=part.text[:_MAX_REPEATED_BACKGROUND]) for part in background]
            scenarios.append(block)
    return [s for s in scenarios if _GHERKIN_TITLE.match(fold(s.text[:60])) or has_then(s.text)]


def _gherkin_groups(code: Block) -> Iterator[list[tuple[int, str]]]:
    group: list[tuple[int, str]] = []
    titled = concluded = False
    for number, line in enumerate(map(str.strip, code.text.split("\n")), code.line + 1):
        if not line or line.startswith(("#", "@")):
            continue
        head, step = fold(line[:60]), opening_step(line)
        is_title = bool(_GHERKIN_TITLE.match(head) or _GHERKIN_GROUP.match(head))
        if group and (is_title or (step == "given" and concluded and not titled)):
            yield group
            group, concluded = [], False
        titled = titled or is_title
        concluded = concluded or has_then(line)
        group.append((number, line))
    if group:
        yield group
