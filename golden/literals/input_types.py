"""Golden Demo's `type:list[int]` annotations."""

import regex

from goldguard.core.spec.blocks import CODE, END_CODE, HIDDEN_BREAK, Document, count_breaks, walk

_ARGUMENTS = r"\[(?:[\w\s,|.]|(?&arguments))*+\]"
# A plain name must be one of Python's, with no space before it: `type: string` and `type:bug` are not ours.
_ANNOTATION = regex.compile(
    r"(?<![\w.\"'-])type:(?: (?=(?:list|dict|tuple|set)\[))?"
    rf"(\w++(?P<arguments>{_ARGUMENTS})|(?:list|dict|int|float|str|bool)(?![\w\[]))",
    regex.I,
)
_WITH_WRAPPING = regex.compile(rf"\(?{CODE}?{_ANNOTATION.pattern}{END_CODE}?\)?", regex.I)


def find_input_types(document: Document) -> list[tuple[int, str]]:
    """The line and the type of each annotation."""
    found = []
    for block in walk(document.blocks):
        text = " ".join(block.cells) or block.text
        line, position = block.line + (block.kind == "code"), 0
        for match in _ANNOTATION.finditer(text):
            line += count_breaks(text[position : match.start()])
            position = match.start()
            found.append((line, " ".join(match[1].split())))
    return found


def without_annotations(text: str) -> str:
    def blank(match: regex.Match[str]) -> str:
        is_part_of_code = (CODE in match[0]) != (END_CODE in match[0])
        return match[0] if is_part_of_code else HIDDEN_BREAK * count_breaks(match[0])

    return _WITH_WRAPPING.sub(blank, text)
