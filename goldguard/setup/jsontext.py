"""Changing a JSON file in place, so that its comments, order and layout stay as they were typed."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldguard.core.errors import InputError
from goldguard.core.files import read_exact
from goldguard.core.light.jsonc import replace_comments

KeyPath = Sequence[str | int]

MAX_JSON_BYTES = 4 * 2**20
_GAP = re.compile(r"[\s,:]*")
_skip = json.JSONDecoder().raw_decode


@dataclass(frozen=True)
class _Span:
    """A member or an element: where it starts, where its value starts, and where that ends."""

    key: str | int
    start: int
    value: int
    end: int


class JsonText:
    """A file that holds one object. A missing or blank one reads as `{}`."""

    def __init__(self, path: Path):
        self.path = path
        self.saved = read_exact(path, MAX_JSON_BYTES) if path.exists() else ""
        self._newline = "\r\n" if "\r\n" in self.saved else "\n"
        indented = re.search(r'^([ \t]+)"', self.saved, re.MULTILINE)
        self._indent = indented[1] if indented else "  "
        self.text = self.saved
        if not self._bare.strip():
            apart = self._newline if self.text.strip("\ufeff") else ""
            self.text += apart + "{}" + self._newline

    @property
    def data(self) -> dict[str, Any]:
        try:
            data = json.loads(self._bare)
        except (ValueError, RecursionError) as error:
            problem = f"is not valid JSON: {getattr(error, 'msg', 'too deep or too long a value')}."
            remedy = "Mend it, and run the command again."
            raise InputError(problem, remedy, self.path, getattr(error, "lineno", None)) from None
        if not isinstance(data, dict):
            remedy = "Put its settings between { and }."
            raise InputError("does not hold a JSON object.", remedy, self.path, 1)
        return data

    def has_comment_in(self, key_path: KeyPath = ()) -> bool:
        span = self._find(key_path)
        part = slice(span.start, span.end) if key_path else slice(int(self.text.startswith("\ufeff")), None)
        return self._bare[part] != self.text[part]

    def line(self, key_path: KeyPath) -> int:
        return self.text.count("\n", 0, self._find(key_path).start) + 1

    def add(self, key_path: KeyPath, value: object, key: str | None = None) -> None:
        """Put the value last in the list at `key_path`, or under `key` in the object there."""
        parent = self._find(key_path)
        children = self._children(parent)
        margin = self._newline + self._indent * len(key_path)
        rendered = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=self._indent)
        rendered = f"\n{rendered}".replace("\n", margin + self._indent)
        # After any comment that follows the last child, which would otherwise seem to be about ours.
        at = len(self.text[: parent.end - 1].rstrip())
        closing = "" if children or at < parent.end - 1 else margin
        self.text = self.text[:at] + rendered + closing + self.text[at:]
        if children:
            self._replace(children[-1].end, children[-1].end, ",")

    def remove(self, key_path: KeyPath) -> None:
        """Take a member or an element out, with its comma."""
        parent, span, bare = self._find(key_path[:-1]), self._find(key_path), self._bare
        children = self._children(parent)
        comma = bare.index(",", span.end) if span != children[-1] else None
        if comma is not None:
            self._replace(comma, comma + 1, "")
        start = len(self.text[: span.start].rstrip())
        rest_of_line = self.text[span.end :].partition("\n")[0]
        # The line end before it may be what ends a comment.
        joins_a_comment = self.text[start - 1] != bare[start - 1] and rest_of_line.strip()
        self._replace(span.start if joins_a_comment else start, span.end, "")
        if comma is None and len(children) > 1:
            comma = bare.rindex(",", 0, span.start)
            self._replace(comma, comma + 1, "")
        parent = self._find(key_path[:-1])
        if not self.text[parent.value + 1 : parent.end - 1].strip():
            self._replace(parent.value + 1, parent.end - 1, "")

    @property
    def _bare(self) -> str:
        """The text with spaces in place of its comments."""
        return replace_comments(self.text, lambda comment: re.sub(r"[^\r\n]", " ", comment))

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _find(self, key_path: KeyPath) -> _Span:
        bare = self._bare
        span = _Span("", bare.index("{"), bare.index("{"), bare.rindex("}") + 1)
        for key in key_path:
            span = {child.key: child for child in self._children(span)}[key]
        return span

    def _children(self, parent: _Span) -> list[_Span]:
        bare = self._bare
        children: list[_Span] = []
        at = _past_gap(bare, parent.value + 1)
        while at < parent.end - 1:
            key, value = _skip(bare, at) if bare[parent.value] == "{" else (len(children), at)
            value = _past_gap(bare, value)
            children.append(_Span(key, at, value, _skip(bare, value)[1]))
            at = _past_gap(bare, children[-1].end)
        return children


def _past_gap(bare: str, at: int) -> int:
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at


def read_json(path: Path) -> dict[str, Any]:
    return JsonText(path).data


def member(data: object, *keys: str) -> Any:
    """What lies under these keys in someone else's file, or None if its shape is another."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
