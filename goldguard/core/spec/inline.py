"""Inline Markdown to text with marks, in time linear in its length."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick
from markdown_it.token import Token

from goldguard.core.errors import InputError
from goldguard.core.spec.blocks import CODE, END_CODE, END_STRONG, HIDDEN_BREAK, STRONG

MAX_MARKS = 400_000

_MARKUP = re.compile(r"[*_`~<\\&]")
# As in `**Given** a cart` or `**FR-001**: text`. It can be read in one way only, so it needs no parser.
_PLAIN_STRONG = re.compile(r"\*\*(?<![^ \n]\*\*)(?=[^\W_])([^*\n]+)(?<=[^\W_])\*\*")
_ENTITY = re.compile(r"&#?\w{1,30};")
# Other tags stay text: in a spec, `<name>` is nearly always a placeholder.
_TAG = re.compile(
    r"<(/?)(br|b|strong|i|em|u|del|s|strike|a|span|details|summary|div)(?:\s+[\w-]+=[^<>\n]{0,200})?\s?/?>",
    re.I,
)
# CommonMark sees no emphasis in `**标签：**文字`, though its author does.
_UNPAIRED_STRONG = re.compile(rf"(?<![*A-Za-z0-9/])\*\*(?=[^\s*/])([^*\n{CODE}{END_CODE}]{{1,80}})\*\*(?!\*)")
_TAG_TEXT = {"br": " ", "del": "~~", "s": "~~", "strike": "~~"}
_TOKEN_TEXT = {
    "strong_open": STRONG,
    "em_open": STRONG,
    "strong_close": END_STRONG,
    "em_close": END_STRONG,
    "softbreak": "\n",
    "hardbreak": "\n",
}


def marked_text(source: str, line: int) -> str:
    """The text with the marks of `blocks.py` for its emphasis and code. The line is for messages."""
    source = "\n".join(map(str.strip, source.split("\n")))
    if not _MARKUP.search(source):
        return source
    if source.count("*") + source.count("_") > MAX_MARKS:
        raise _too_much_markup(line)
    # Only the parser counts tokens, and a text has fewer of those than twice its length.
    if 2 * len(source) < MAX_MARKS and not _MARKUP.search(text := _PLAIN_STRONG.sub(_strong, source)):
        return text
    tokens: list[Token] = []
    _PARSER.inline.parse(source, _PARSER, {"line": line, "last_comment_end": source.rfind("-->")}, tokens)
    text = "".join(map(_token_text, tokens))
    if "**" not in text:
        return text
    pieces = re.split(f"({CODE}[^{END_CODE}]*{END_CODE})", text)
    pieces[::2] = [_UNPAIRED_STRONG.sub(rf"{STRONG}\1{END_STRONG}", prose) for prose in pieces[::2]]
    return "".join(pieces).strip(" ")


def _strong(found: re.Match[str]) -> str:
    return f"{STRONG}{found[1]}{END_STRONG}"


def _too_much_markup(line: int) -> InputError:
    problem = f"this paragraph is over the limit of {MAX_MARKS:,} pieces of mark-up."
    return InputError(problem, "Split it with blank lines.", line=line)


def _token_text(token: Token) -> str:
    if token.type == "code_inline":
        return f"{CODE}{token.content}{END_CODE}"
    if token.type == "text" and "&" in token.content:
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), token.content)
    return _TOKEN_TEXT.get(token.type, token.content)


def _bound(state: StateInline, silent: bool) -> bool:
    """Keep the parser from copying an ever longer string, and from filling the memory with tokens."""
    if len(state.pending) > 1000:
        state.pushPending()
    if len(state.tokens) > MAX_MARKS:
        raise _too_much_markup(state.env["line"])
    return False


def _html(state: StateInline, silent: bool) -> bool:
    """Read a comment or a formatting tag. The stock rule copies the rest of the paragraph at each `<`."""
    start = state.pos
    if state.src.startswith("<!--", start) and state.env["last_comment_end"] > start + 1:
        state.pos = state.src.index("-->", start + 2) + 3
        text = HIDDEN_BREAK * state.src.count("\n", start, state.pos)
    elif tag := _TAG.match(state.src, start):
        state.pos = tag.end()
        name = tag[2].lower()
        emphasis = END_STRONG if tag[1] else STRONG
        text = emphasis if name in ("b", "strong", "i", "em") else _TAG_TEXT.get(name, "")
    else:
        return False
    state.push("html_inline", "", 0).content = text
    return True


def _code_span(state: StateInline, silent: bool) -> bool:
    """The stock rule, with a record of the line breaks that it swallows."""
    start = state.pos
    if not backtick(state, silent):
        return False
    if breaks := state.src.count("\n", start, state.pos):
        state.push("html_inline", "", 0).content = HIDDEN_BREAK * breaks
    return True


# Links stay as typed, so that a changed address is a changed criterion. So does `~~`.
_PARSER = MarkdownIt("commonmark").disable(["link", "image", "autolink", "entity", "fragments_join"])
_PARSER.inline.ruler.before("text", "bound", _bound)
_PARSER.inline.ruler.at("html_inline", _html)
_PARSER.inline.ruler.at("backticks", _code_span)
