"""List and heading markers that are such to their author, though not to CommonMark."""

import re

from goldguard.core.spec.blocks import UNSPACED_SCRIPT

_FENCE = re.compile(r"[ \t>]*(?:[-*+] +|\d{1,4}[.)] +)?(`{3,}(?=[^`]*$)|~{3,})")
_ID = r"[A-ZＡ-Ｚ]{2,8}[^\w\s]\w{0,14}[^\w\s]?\d[\w.-]{0,12}\s?[:：]"
_OPENING = rf"(?:\*\*\w|__\w|\[[ xX]\] |{_ID})"
_WORD = rf"(?:[A-ZÀ-Þ][a-zà-ÿ]+ [a-zà-ÿ]|[¿{UNSPACED_SCRIPT}가-힣])"
_REPAIRS = [
    # An indented `-Force is set` or `– **so** it is` may be a wrapped line.
    (
        re.compile(rf"^( *)(?:[-+](?={_OPENING})|[-–—−－*] ?(?=(?:\*\*)?{_ID}|\*\*[^*]{{1,24}}\d\*\*))"),
        r"\1- ",
    ),
    (re.compile(rf"^-(?={_WORD})"), "- "),
    (re.compile(rf"^( *\d{{1,4}}[.)])(?={_OPENING})"), r"\1 "),
    (re.compile(r"^(#{2,6})(?=[^\W\d])"), r"\1 "),
]
_MAY_NEED_REPAIR = re.compile(r" *(?:[–—−－]|[-+][^ -]|\*\*\*|\d+[.)][^ ]|##+[^# ])")


def with_spaced_markers(text: str) -> str:
    """The text with `-**FR-1**` made an item and `###Edge Cases` a heading. Code blocks stay as they are."""
    lines = text.split("\n")
    open_fence = ""
    for number, line in enumerate(lines):
        if open_fence:
            mark = line.strip("> \t")
            if mark.startswith(open_fence) and not mark.strip(open_fence[0]):
                open_fence = ""
        elif fence := _FENCE.match(line):
            open_fence = fence[1]
        elif _MAY_NEED_REPAIR.match(line) and not _is_bold_italic(line):
            for pattern, repair in _REPAIRS:
                lines[number] = pattern.sub(repair, lines[number])
    return "\n".join(lines)


def _is_bold_italic(line: str) -> bool:
    return line.lstrip().startswith("***") and line.count("*") % 2 == 0
