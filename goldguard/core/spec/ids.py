"""Telling the definition of an id from a mention of it."""

import re
from dataclasses import dataclass, replace
from string import ascii_letters, digits
from typing import Literal

from goldguard.core.spec.blocks import CODE, END_CODE, END_STRONG, STRONG, Block
from goldguard.core.spec.vocabulary import OBLIGES, fold

_NUMBER = r"\d{1,5}(?:quater|[A-Za-z]{0,3}\d?)"
_SUFFIX = (
    r"(?:[.-]\d{1,4}[a-z]?|[._-][A-Za-z](?![\w-])|-(?:bis|ter|quater)"
    rf"|\ (?:bis|ter|quater)(?=\ ?[{END_STRONG}:：])"
    rf"|-(?!N?FR-|SC-)[A-Z]{{1,14}}-\d{{1,4}}(?=[{END_STRONG}:：])"
    rf"|-[A-Za-z][A-Za-z0-9]{{0,14}}(?=[{END_STRONG}:：]))"
)
_ID = (
    rf"(?:[A-Z][A-Z0-9]{{0,7}}|(?i:n?fr|sc))(?:[-_][A-Z][A-Za-z0-9]{{0,24}}){{0,3}}[-_][A-Za-z]{{0,4}}{_NUMBER}"
    rf"|(?:N?FR|SC|RN?F|REQ|AC|AS|EC|R)\ ?{_NUMBER}|US\d{{1,3}}[/.]A[CS]-?\d{{1,3}}"
    rf"|(?:N?FR|SC)\ ?--?\ ?{_NUMBER}"
    rf"|(?:N?FR|SC)(?:-[A-Z]{{1,14}}){{1,3}}(?=[{END_STRONG}:：])"
)
_DECORATION = (
    rf"[\s{STRONG}{CODE}\[【]|~~|[^\w\x00-\x7f¿«“「（→]"
    rf"|[(\[][^()\[\]\n]{{1,20}}[)\]] (?={STRONG})|\d{{1,2}}(?:\.\d{{1,2}}){{0,3}}\.? "
)
_LABEL = re.compile(rf"(?P<before>(?:{_DECORATION}){{0,8}})(?P<id>(?:{_ID}){_SUFFIX}{{0,3}})(?![A-Za-z0-9])")
_CLOSERS = rf"(?:[{END_STRONG}{END_CODE}\]】]|~~)*"
_TAGS = rf"(?:\s*{STRONG}?[(\[（][^()\[\]（）]{{1,160}}[)\]）]{END_STRONG}?){{0,3}}"
_SEPARATOR = re.compile(rf"{_CLOSERS}{_TAGS}{_CLOSERS}(?:\s*[:：—–]|\s+-+\s|\.{END_STRONG}?\s|\s*$)")
_LEADING_SEPARATOR = re.compile(rf"{_CLOSERS}(?:\s*[:：—–]|\s+-+(?=\s)|\.(?=[\s{END_STRONG}]))?")
_MORE_IDS = re.compile(
    rf"{_CLOSERS}(?:(?:\s*(?:[,/&+~〜、…]|\.{{2,3}}|and|to|through)\s*|–){STRONG}?(?:{_ID})"
    r"|[/~〜–]\d|\.\.|'s|’s|\]\()"
)
_SENTENCE_GOES_ON = re.compile(rf"{_CLOSERS}\s+[a-z]")
_STANDARDS = "UTF ISO SHA RFC AES CVE CWE ADR IEEE HTTP TLS WCAG GPT PEP".split()
# Each of these keeps the text's length, so that a position in the plain form is one in the text as typed.
_FULL_WIDTH = {ord(c) + 0xFEE0: c for c in ascii_letters + digits}
_PLAIN_FORMS = str.maketrans("‐‑－\xa0\u2009\u202f\u3000", "---    ") | _FULL_WIDTH
_DASH = "[-‒–—―−﹘﹣ーｰ\xad]"
_DASHES_IN_ID = re.compile(
    rf"(?<![A-Za-z0-9])(?:[A-Z]{{1,8}}(?:{_DASH}[A-Z]{{1,14}}){{0,3}}{_DASH}[A-Z]{{0,4}}"
    rf"|(?:N?FR|SC) ?{_DASH} ?)"
    rf"\d{{1,5}}(?:{_DASH}(?:bis|ter|quater)\b|．\d)?"
)

Kind = Literal["scenario", "requirement", "success", "edge"]

# These mean the same in any section. Other prefixes take their kind from the section.
_PREFIX_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["FR", "NFR", "RF", "RNF", "REQ", "EF", "ENF", "NFA"], "requirement"),
    "SC": "success",
}


@dataclass(frozen=True, slots=True)
class Label:
    """An id that opens a block. It is `firm` when emphasis or punctuation sets it off from the text."""

    id: str
    firm: bool
    rest: str

    @property
    def prefix(self) -> str:
        return re.split(r"[^A-Z]", self.id.upper(), maxsplit=1)[0]

    @property
    def kind(self) -> Kind | None:
        return _PREFIX_KINDS.get(self.prefix)


def _as_typed_plainly(text: str) -> str:
    """The text with the look-alikes that editors and input methods put into ids replaced."""
    if text.isascii():
        return text
    text = text.translate(_PLAIN_FORMS)
    return _DASHES_IN_ID.sub(lambda name: re.sub(_DASH, "-", name[0]).replace("．", "."), text)


def leading_label(text: str) -> Label | None:
    head = _as_typed_plainly(text[:400])
    match = _LABEL.match(head)
    if not match or _MORE_IDS.match(head, match.end()):
        return None
    emphasised = STRONG in match["before"] or match["before"].endswith(("[", "【"))
    firm = bool(_SEPARATOR.match(head, match.end()))
    firm = firm or (emphasised and not _SENTENCE_GOES_ON.match(head, match.end()))
    separator = _LEADING_SEPARATOR.match(head, match.end())
    if not separator or (CODE in match["before"] and END_CODE not in separator[0]):
        return None
    struck = "~~" * (match["before"] + separator[0]).count("~~")
    tags = "".join(re.findall(r"[(\[][^()\[\]]+[)\]] ", match["before"]))
    rest = text[separator.end() :].lstrip(f"{END_STRONG} ")
    name = re.sub("^[a-zA-Z]+", lambda prefix: prefix[0].upper(), re.sub("[ -]+", "-", match["id"]))
    label = Label(name, firm, struck + tags + rest)
    return None if label.prefix in _STANDARDS else label


def split_label(block: Block) -> tuple[Label | None, Block]:
    """The id that opens the block, and the block without it. A row's id fills one of its first two cells."""
    if block.kind != "row":
        label = leading_label(block.text)
        return label, replace(block, text=label.rest) if label else block
    for column, cell in enumerate(block.cells[:2]):
        if label := leading_label(cell):
            rest = [label.rest] if label.rest else []
            return label, replace(block, cells=(*rest, *block.cells[column + 1 :]))
        # After a cell of words, an id is a mention unless the row goes on to state a rule.
        if re.search(r"[^\W\d]{2}", cell) and not OBLIGES.search(fold(" ".join(block.cells[2:]))):
            break
    return None, block
