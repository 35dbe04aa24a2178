"""The top-level declarations of a Go test file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from goldguard.guard.source.tokens import Token, closers, tokenize

_KEYWORDS = ("func", "var", "const", "type", "import")
_BRACES = re.compile(
    r"""[{}]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.DOTALL
)
_TEST_HEAD = re.compile(r"\nfunc Test\w*\(\w+ \*testing\.T\) \Z")
_PURE_CALLS = frozenset(
    {
        "make",
        "new",
        "len",
        "byte",
        "rune",
        "string",
        "int",
        "int64",
        "float64",
        "func",
        "MustCompile",
        "Errorf",
    }
    | {
        "Sprintf",
        "Join",
        "Repeat",
        "Date",
        "Duration",
        "Background",
        "errors.New",
        "flag.Bool",
        "flag.String",
    }
)


@dataclass(frozen=True)
class Declaration:
    """`receiver` is the type that a method belongs to."""

    label: str
    names: frozenset[str]
    code: list[Token]
    active: bool = False
    receiver: str = ""


def _without_tests(source: str) -> str:
    """Test functions are most of a file, and skipping them is far quicker than reading their tokens."""
    kept, start, depth, is_test = [], 0, 0, False
    for found in _BRACES.finditer(source):
        if found[0] == "{":
            if not depth and (
                head := _TEST_HEAD.search(source, max(start, found.start() - 300), found.start())
            ):
                kept.append(source[start : head.start() + 1])
                is_test = True
            depth += 1
        elif found[0] == "}":
            depth -= 1
            if is_test and not depth:
                start, is_test = found.end(), False
    return "".join([*kept, source[start:]])


def declarations(source: str) -> list[Declaration]:
    code = list(tokenize(_without_tests(source), is_go=True))
    ends, starts, place = closers(code), [], 0
    while place < len(code):
        is_first = place and (code[place - 1].line < code[place].line or code[place - 1].text == ";")
        if is_first and code[place].text in _KEYWORDS and code[place - 1].text != "=":
            starts.append(place)
        place = ends.get(place, place) + 1
    whole = [code[start:end] for start, end in pairwise([*starts, len(code)]) if end - start > 1]
    return [found for declaration in whole for found in _declared(declaration)]


def _declared(code: list[Token]) -> Iterator[Declaration]:
    kind, name = code[0].text, code[1].text
    if kind == "import":
        for alias, package in pairwise(code):
            if alias.text == "_" and package.string != "embed":
                yield Declaration(f"import of {package.string}", frozenset(), [package], active=True)
    elif kind == "func" and name == "(":
        end = closers(code)[1]
        receiver = [token.text for token in code[2:end] if token.text.isidentifier()][:2]
        method = "".join(token.text for token in code[end + 1 : end + 2])
        owner = "".join(receiver[-1:])
        yield Declaration(f"method {owner}.{method}", frozenset({f".{method}"}), code, receiver=owner)
    elif kind == "func":
        yield Declaration(f"func {name}", frozenset({name}), code, active=name in ("init", "TestMain"))
    else:
        specifications = _lines(code[2:-1]) if name == "(" else [code[1:]]
        for specification in specifications:
            texts = [token.text for token in specification]
            names = [
                texts[0],
                *(text for comma, text in pairwise(texts[: _index(texts, "=")]) if comma == ","),
            ]
            # A constant's value may come from its place in the group.
            content = code if kind == "const" and "iota" in (token.text for token in code) else specification
            is_active = kind == "var" and _calls_something(texts[_index(texts, "=") :])
            yield Declaration(f"{kind} {names[0]}", frozenset(names) - {"_"}, content, is_active)


def _index(texts: list[str], wanted: str) -> int:
    return texts.index(wanted) if wanted in texts else len(texts)


def _lines(code: list[Token]) -> list[list[Token]]:
    ends, starts, place = closers(code), [], 0
    while place < len(code):
        before = code[place - 1]
        is_continued = before.text in (*"=,+-*/|&.",)
        if not place or before.text == ";" or (before.line < code[place].line and not is_continued):
            starts.append(place)
        place = ends.get(place, place) + 1
    return [code[start:end] for start, end in pairwise([*starts, len(code)])]


def _calls_something(texts: list[str]) -> bool:
    for place in range(1, len(texts)):
        before = texts[place - 1]
        is_call = (
            before.isidentifier()
            or before in "}]"
            or (before == ")" and texts[place + 1 : place + 2] != ["nil"])
        )
        is_pure = before in _PURE_CALLS or "".join(texts[max(place - 3, 0) : place]) in _PURE_CALLS
        if texts[place] == "(" and is_call and not is_pure:
            return True
    return False


def free_names(code: list[Token]) -> set[str]:
    """The names that the code uses and does not declare. A method or a field keeps its dot."""
    package = code[1].text.removesuffix("_test") if len(code) > 1 and code[0].text == "package" else ""
    texts = ["", "", *(token.text for token in code), ""]
    used, declared = set(), set()
    for place, token in enumerate(code):
        earlier, before, name, after = texts[place : place + 4]
        has_type = after.isidentifier() and code[place + 1].line == token.line and before != "*"
        is_first_of_two = after == "," and texts[place + 5 : place + 6] == [":="]
        if not name.isidentifier() or (after == ":" and before in ("{", ",")):
            continue
        if before == ".":
            used.add(name if earlier == package else f".{name}")
        elif after == ":=" or has_type or is_first_of_two or before in ("var", "const", "type"):
            declared.add(name)
        else:
            used.add(name)
    return used - declared
