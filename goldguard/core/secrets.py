"""Masking secrets in what is shown, stored or sent. Values are compared first, and masked afterwards."""

import base64
import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from goldguard.core import layout
from goldguard.core.credentials import is_mixed, is_placeholder, secrets_among, variables_of

_Value = TypeVar("_Value")
_Span = tuple[int, int, str]

# A runner may cut a URL short before its `@`.
_URL_PASSWORD = re.compile(
    r"""://[^\s:/@"'\[]{0,200}:(?!\d+[/?#.,]|\[masked)"""
    r"""([^\s/"'<>]{1,200}(?=@)|[^\s"'<>@]{1,200}?(?=@|\.\.\.|…))"""
)
_QUERY_PASSWORD = re.compile(r"""[?&;](?i:password|passwd|pwd)=(?!\[masked)([^\s&;"'<>\\]+)""")
_WORD = re.compile("[A-Za-z0-9]+")
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))
_END_OF_ESCAPE = re.compile(r"(?<=\\)(?:[nrt]|x..|u....)|(?<=%)..")
_ELLIPSIS = re.compile(r"\.{3,}|…")
# How much of a secret is taken for it: alone, and beside an ellipsis.
_PART, _STUB = 8, 3


class Secrets:
    """Finds and masks a set of secrets. `names` has the variable's name for each."""

    def __init__(self, names: Mapping[str, str]):
        self._names = {form: name for secret, name in names.items() for form in (*_base64(secret), secret)}
        # No escaping changes letters and digits, so a text without these needs no closer look.
        self._anchors = {secret: max(_WORD.findall(secret), key=len, default="") for secret in self._names}
        self._pieces, self._stubs = self._runs(_PART), self._runs(_STUB)

    def masked(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, name in sorted(self._spans(text), key=lambda span: (span[0], -span[1], not span[2])):
            if start >= done:
                pieces += [text[done:start], f"[masked {name}]" if name else "[masked]"]
            done = max(done, end)
        return "".join([*pieces, text[done:]])

    def are_in(self, text: str) -> bool:
        return any(self._spans(text))

    def whole_in(self, text: str) -> set[str]:
        """The names of the variables whose whole secret is in the text."""
        return {name for _, _, name in self._whole(text, text)}

    def _spans(self, text: str) -> Iterator[_Span]:
        if "://" in text:
            for found in (*_URL_PASSWORD.finditer(text), *_QUERY_PASSWORD.finditer(text)):
                if not is_placeholder(found[1]):
                    yield *found.span(1), ""
        if self._names:
            words = set(text.encode("ascii", "replace").translate(_ONLY_WORDS).decode().split())
            yield from self._whole(text, " ".join(words))
            yield from self._parts(text) if any(word[-_PART:] in self._pieces for word in words) else ()
            yield from self._abbreviated(text) if "..." in text or "…" in text else ()

    def _whole(self, text: str, words: str) -> Iterator[_Span]:
        for secret in [secret for secret, anchor in self._anchors.items() if anchor in words]:
            yield from ((*found.span(), self._names[secret]) for found in _spellings(secret).finditer(text))

    def _parts(self, text: str) -> Iterator[_Span]:
        """What is left of a secret that was cut, wrapped or shown as a diff."""
        for found in (found for found in _WORD.finditer(text) if found[0][-_PART:] in self._pieces):
            escape = _END_OF_ESCAPE.match(text, found.start())
            start = escape.end() if escape else found.start()
            if len(part := text[start : found.end()]) >= (_PART if is_mixed(part) else 2 * _PART):
                yield from ((start, found.end(), name) for key, name in self._names.items() if part in key)

    def _abbreviated(self, text: str) -> Iterator[_Span]:
        """A secret's start before an ellipsis, and its end after one."""
        for dots in _ELLIPSIS.finditer(text):
            start, end = dots.span()
            before, after = text[max(start - 300, 0) : start], text[end : end + 300]
            is_near = not self._stubs.isdisjoint((before[-_STUB:], after[:_STUB]))
            for secret, name in self._names.items() if is_near else ():
                head, tail = _overlap(before, secret), _overlap(secret, after)
                shown = secret[:head] + secret[len(secret) - tail :]
                if len("".join(_WORD.findall(shown))) >= (4 if is_mixed(shown) else 7):
                    yield start - head, end + tail, name

    def _runs(self, size: int) -> set[str]:
        return {secret[at : at + size] for secret in self._names for at in range(len(secret) - size + 1)}


def masked(text: str) -> str:
    """The text with `[masked NAME]` for each secret, however it is escaped, and no password in a URL."""
    return known_secrets().masked(text)


def holds_secret(value: object) -> bool:
    """True if the JSON value cannot be shown or stored as it is."""
    return known_secrets().are_in(json.dumps(value, check_circular=False, ensure_ascii=False))


def masked_value(value: _Value) -> _Value:
    """The JSON value with every text in it masked."""
    return _masked_within(value, cache(known_secrets().masked)) if holds_secret(value) else value


def known_secrets() -> Secrets:
    """The secrets of our environment, and of the project that we run in."""
    try:
        return _secrets_at(os.getcwd())
    except FileNotFoundError:
        # The current folder is gone, and the error that says so must still be printed.
        return _secrets_at(os.sep)


@cache
def _secrets_at(folder: str) -> Secrets:
    root = os.environ.get("SPECIFY_INIT_DIR") or layout.find_root(folder)
    in_files = variables_of(Path(folder, root).resolve()) if root else ()
    return Secrets(secrets_among([*in_files, *os.environ.items()]))


def _masked_within(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        entries: dict[str, Any] = {}
        for key, item in value.items():
            # A plain word is one of our own keys, whatever else it may be.
            shown = mask(key) if isinstance(key, str) and not key.isalpha() else key
            unique = f"{shown} #{len(entries) + 1}" if shown in entries else shown
            entries[unique] = _masked_within(item, mask)
        return entries
    if isinstance(value, list | tuple):
        return [_masked_within(item, mask) for item in value]
    return mask(value) if isinstance(value, str) else value


def _base64(secret: str) -> Iterator[str]:
    """The letters that the secret alone decides, wherever it starts within what is encoded."""
    data = secret.encode("utf-8", "surrogateescape")
    for shift in range(3):
        letters = base64.b64encode(bytes(shift) + data).decode()
        yield letters[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]


@cache
def _spellings(secret: str) -> re.Pattern[str]:
    pattern = "".join(letter if _WORD.match(letter) else _escapes(letter) for letter in secret)
    is_word = not is_mixed(secret)
    return re.compile(rf"(?:(?<![^\W_])|(?<=\\[nrt])){pattern}(?![^\W_])" if is_word else pattern)


def _escapes(letter: str) -> str:
    """A pattern for the character as it is, and as JSON, repr, Markdown, HTML or a URL has it."""
    data = letter.encode("utf-8", "surrogateescape")
    escaped = {
        letter,
        json.dumps(letter)[1:-1],
        f"\\u{ord(letter):04x}",
        ascii(letter)[1:-1],
        repr(data)[2:-1],
        "".join(f"%{byte:02x}" for byte in data),
        {" ": "+", "+": "-", "/": "_", "\n": "\r\n"}.get(letter, letter),
    }
    forms = [re.escape(form).replace("\\\\", r"\\{1,4}") for form in sorted(escaped, key=len, reverse=True)]
    return rf"\\{{0,4}}(?i:&#?\w{{2,8}};|{'|'.join(forms)})"


def _overlap(first: str, second: str) -> int:
    """The length of the longest end of `first` that `second` starts with, if that is at least two."""
    at = first.find(second[:2]) if len(second) > 1 else -1
    while at >= 0 and not second.startswith(first[at:]):
        at = first.find(second[:2], at + 1)
    return len(first) - at if at >= 0 else 0
