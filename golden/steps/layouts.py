"""An action, apart into what is fixed and what may vary, and together again.

The layout holds what names the operation: a method, the words of a path, a subcommand, the options' names.
The parts hold the values.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, unquote

from goldguard.golden.steps.actions import COMMAND, SERVICE, Step, request_parts
from goldguard.golden.steps.names import text_of

# In a layout, the place of the next of the parts' `words`.
VALUE = "*"
_OPTION = re.compile(r"--?[^\W\d]")


def is_option(word: str) -> bool:
    return _OPTION.match(word) is not None


def split_request(action: Step, is_fixed: Callable[[str, bool], bool]) -> tuple[list[str], Step]:
    """`is_fixed` is asked of each word of the path, and also learns whether it is the first."""
    method, path, query = request_parts(action["request"])
    layout, words = [method], []
    for at, segment in enumerate(path.split("/")[1:]):
        plain = unquote(segment.replace("%24", "$$"))
        layout.append(segment if segment != VALUE and is_fixed(plain, at == 0) else VALUE)
        words += [plain] if layout[-1] == VALUE else []
    given: Step = {key: action[key] for key in ("headers", "input") if key in action}
    return layout, {"words": words, "query": query, "headers": {}, **given}


def split_arguments(
    action: Step, is_fixed: Callable[[str, bool], bool], flags: set[str]
) -> tuple[list[str], Step]:
    """`is_fixed` is as for a path. `flags` are the options that take no value.

    An option's key is its name, then `=` if its value is joined to it, then a `<` if it comes before all
    words, then a space for each time that it was given before.
    """
    layout: list[str] = []
    words: list[str] = []
    options: dict[str, Any] = {}
    rest = list(action.get("args", []))
    while rest:
        word = rest.pop(0)
        if not is_option(word):
            is_kept = word == "--" or (word != VALUE and is_fixed(word, not layout))
            layout.append(word if is_kept else VALUE)
            words += [] if is_kept else [word]
            continue
        name, equals, joined = word.partition("=")
        key = name + equals + ("" if layout else "<")
        while key in options:
            key += " "
        options[key] = joined if equals else True if name in flags else rest.pop(0)
    others: Step = {key: action[key] for key in ("stdin", "input") if key in action}
    return layout, {"words": words, "options": options, **others}


def joined(kind: str, layout: list[str], parts: Step) -> Step:
    """The action that has this layout and these parts."""
    others: Step = {key: parts[key] for key in ("stdin", "input") if key in parts}
    words = map(text_of, parts.get("words", ()))
    if kind == SERVICE:
        path = "/".join(_escaped(next(words)) if word == VALUE else word for word in layout[1:])
        pairs = [f"{_escaped(key)}={_escaped(text_of(value))}" for key, value in parts["query"].items()]
        request = f"{layout[0]} /{path}{'?' if pairs else ''}{'&'.join(pairs)}"
        headers = {name: text_of(value) for name, value in parts["headers"].items()}
        return {"request": request, **({"headers": headers} if headers else {}), **others}
    if kind != COMMAND:
        return {"method": layout[0], **others}
    before: list[str] = []
    after: list[str] = []
    for key, value in parts["options"].items():
        name = key.rstrip(" <")
        given = (
            [name + text_of(value)]
            if name.endswith("=")
            else [name, text_of(value)][: 1 + (value is not True)]
        )
        (before if "<" in key else after).extend(given)
    middle = [next(words) if word == VALUE else word for word in layout]
    end = middle.index("--") if "--" in layout else len(middle)
    return {"args": [*before, *middle[:end], *after, *middle[end:]], **others}


def _escaped(text: str) -> str:
    """The text for a URL. Its names stay, since their values are escaped when they are known."""
    return "".join(
        piece if piece[:1] == "$" else quote(piece, safe="") for piece in re.split(r"(\$\$|\$\w+)", text)
    )
