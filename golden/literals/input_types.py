"""Golden Demo's `type:list[int]` annotations."""

import re
from collections.abc import Iterator

from goldguard.core.spec.blocks import CODE, END_CODE, HIDDEN_BREAK, Document, count_breaks, walk

_TYPE_NAME = r"(?:list|dict|tuple|set|int|float|str|bool)"
# With a space after the colon, `type: string` is a field in ordinary YAML; only a generic type is then taken.
_ANNOTATION = re.compile(
    rf"(?<![\w.\"'-])type:(?: (?={_TYPE_NAME}\[))?"
    rf"({_TYPE_NAME}(?!\w)(?:\[(?:[\w\s,|.]|\[(?:[\w\s,|.]|\[(?:[\w\s,|.]|\[[\w\s,|.]*+\])*+\])*+\])*+\])?)(?!\[)",
    re.I,
)
_WITH_WRAPPING = re.compile(rf"\(?{CODE}?{_ANNOTATION.pattern}{END_CODE}?\)?", re.I)


def find_input_types(document: Document) -> list[tuple[int, str]]:
    return [
        annotation
        for block in walk(document.blocks)
        for annotation in annotations(
            " ".join(block.cells) or block.text, block.line + (block.kind == "code")
        )
    ]


def annotations(text: str, line: int) -> Iterator[tuple[int, str]]:
    position = 0
    for match in _ANNOTATION.finditer(text):
        line += count_breaks(text[position : match.start()])
        position = match.start()
        yield line, " ".join(match[1].split())


def without_annotations(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        is_part_of_code = (CODE in match[0]) != (END_CODE in match[0])
        return match[0] if is_part_of_code else HIDDEN_BREAK * count_breaks(match[0])

    return _WITH_WRAPPING.sub(blank, text)
