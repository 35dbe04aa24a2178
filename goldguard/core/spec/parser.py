"""markdown-it, set up to read the block structure of a spec within limits and without losing text."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from goldguard.core.errors import InputError
from goldguard.core.spec.blocks import UNSPACED_SCRIPT

MAX_LINES = 200_000
MAX_LIST_DEPTH = 20
MAX_TOKENS = 500_000

_CONTROL = re.compile("[\x01-\x08\u200b\ufeff]")
_ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_SPACES = f"(?:[ \t]|{_ODD_SPACE.pattern})*"
_ODD_INDENT = re.compile(f"^{_SPACES}(?:[-*+#]{{1,6}}|[0-9]{{1,4}}[.)])?{_SPACES}", re.M)
# Items to their author, though not to CommonMark: `3a.`, `2、`, `•`, or a `4.` right under a label.
_LOOSE_NUMBER = re.compile(r"^( {0,12})\d{1,4}(?:(?:-?[a-z]|\.\d{1,2})?[.)] |[、．] ?|\.)(?=\*\*\w)", re.M)
_LOOSE_BULLET = re.compile(r"^( {0,12})[•●・] ?", re.M)
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:(?:[\w-]+:| +|- ).*\n){0,100}---\n")
_LINK_COMMENT = re.compile(r"\[(?://|comment|_)\]: *(?:#|<>)")
_WHOLE_FILE_FENCE = re.compile(r"\A(\s*)`{3,}(?:markdown|md)[ ]*(?=\n\s*# )")
# List and heading markers that lack their space.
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


def tidy(text: str) -> str:
    """The text as its author meant it, line for line."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"is over the limit of {MAX_LINES:,} lines.", "Split it into smaller ones.")
    text = _CONTROL.sub("", text)
    if front_matter := _FRONT_MATTER.match(text):
        text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    if _ODD_SPACE.search(text):
        text = _ODD_INDENT.sub(lambda indent: _ODD_SPACE.sub(" ", indent[0]), text)
    text = _with_spaced_markers(_WHOLE_FILE_FENCE.sub(r"\1", text))
    return _LOOSE_BULLET.sub(r"\1- ", _LOOSE_NUMBER.sub(r"\g<1>1. ", text))


def _bound(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Refuse what is too deep or too much. Left alone, markdown-it skips deep content without a word."""
    if state.level > 2 * MAX_LIST_DEPTH + 2:
        problem = f"lists and quotes are nested deeper than the limit of {MAX_LIST_DEPTH}."
        raise InputError(problem, "Flatten them.", line=line + 1)
    if len(state.tokens) > MAX_TOKENS:
        problem = f"is over the limit of about {MAX_TOKENS // 5:,} items, paragraphs and table cells."
        raise InputError(problem, "Split it into smaller ones.", line=line + 1)
    return False


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Skip a comment. Other HTML is read as text, so that Markdown inside `<details>` is not lost."""
    start = state.bMarks[line] + state.tShift[line]
    if _LINK_COMMENT.match(state.src, start):
        close = state.eMarks[line]
    elif state.src.startswith("<!--", start):
        close = state.src.find("-->", start + 2) + 3
    else:
        return False
    if close < start:
        problem = "this comment is never closed, so it hides the rest of the file."
        raise InputError(problem, "End it with -->.", line=line + 1)
    last = line + state.src.count("\n", start, close)
    text_follows = bool(state.src[close : state.eMarks[last]].strip())
    if text_follows and last == line:
        return False
    if not silent:
        state.line = last if text_follows else last + 1
        if text_follows:
            state.bMarks[last], state.tShift[last], state.sCount[last] = close, 0, state.blkIndent
            state.tShift[last] = state.skipSpaces(close) - close
    return True


def _with_spaced_markers(text: str) -> str:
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


# Without indented code and link definitions, an over-indented item and `[FR-001]: text` stay in sight.
BLOCK_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
BLOCK_PARSER.disable(["code", "reference", "inline", "text_join"])
BLOCK_PARSER.block.ruler.before("table", "bound", _bound, {"alt": ["blockquote"]})
BLOCK_PARSER.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "blockquote"]})
