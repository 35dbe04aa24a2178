"""The top-level declarations of a Go test file, and the names that code uses.

Stored locks hold the labels and digests of what is chosen here, so any change needs a new edition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from tree_sitter import Node

from goldguard.guard.languages.go.syntax import tokens, tree
from goldguard.guard.source.brackets import nest, split
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.tokens import CLOSING, OPENING, Token
from goldguard.guard.source.trees import children, field_text, text_of

_PLAIN_TEST = re.compile(r"func Test\w*\(\w+ \*testing\.T\) \{")
_PURE_CALLS = frozenset(
    """make new len byte rune string int int64 float64 func MustCompile Errorf Sprintf Join Repeat Date
    Duration Background errors.New flag.Bool flag.String""".split()
)


@dataclass(frozen=True)
class Declaration:
    """A top-level declaration. An `active` one runs unasked. `receiver` is the type of a method.

    `embeds` are the `go:embed` lines that give a variable its value.
    """

    label: str
    names: frozenset[str]
    code: list[Token]
    active: bool = False
    receiver: str = ""
    embeds: tuple[str, ...] = ()


def declarations(disk: Disk, path: str, edition: int) -> Iterator[Declaration]:
    """The file's declarations apart from its tests."""
    for node in children(tree(disk, path)):
        name = field_text(node, "name")
        if node.type == "ERROR" or (node.has_error and len(split(nest(tokens(node)), ";")) > 1):
            # Syntax that is newer than the grammar must not hide a declaration.
            yield Declaration("code that cannot be parsed", frozenset(), tokens(node), active=True)
        elif node.type == "function_declaration" and not _PLAIN_TEST.match(text_of(node)):
            yield Declaration(f"func {name}", frozenset({name}), tokens(node), name in ("init", "TestMain"))
        elif node.type == "method_declaration":
            owner = "".join(re.findall(r"\w+", field_text(node, "receiver"))[:2][-1:])
            yield Declaration(f"method {owner}.{name}", frozenset({f".{name}"}), tokens(node), receiver=owner)
        elif node.type == "import_declaration":
            yield from _blank_imports(node)
        elif node.type in ("var_declaration", "const_declaration", "type_declaration"):
            yield from _named_values(node, edition)


def _specifications(declaration: Node) -> list[Node]:
    """Its one specification, or those of its group."""
    inner = children(declaration)
    return children(inner[0]) if inner and inner[0].type.endswith("_spec_list") else inner


def _blank_imports(declaration: Node) -> Iterator[Declaration]:
    for specification in _specifications(declaration):
        package = tokens(specification)[-1]
        if field_text(specification, "name") == "_" and package.string != "embed":
            yield Declaration(f"import of {package.string}", frozenset(), [package], active=True)


def _named_values(declaration: Node, edition: int) -> Iterator[Declaration]:
    kind, whole = declaration.type.removesuffix("_declaration"), tokens(declaration)
    # A constant's value may come from its place in the group.
    counts_whole = kind == "const" and any(token.text == "iota" for token in whole)
    is_group = any(token.text == "(" for token in whole[:2])
    for specification in _specifications(declaration):
        member = tokens(specification)
        pieces = _cut_by_lines(member) if is_group and edition < 3 else [member]
        embeds = (*_embeds(declaration), *_embeds(specification)) if edition >= 3 else ()
        for code in filter(None, pieces):
            texts = [token.text for token in code]
            value = texts.index("=") if "=" in texts else len(texts)
            names = {texts[0], *(text for comma, text in pairwise(texts[:value]) if comma == ",")} - {"_"}
            label, is_active = f"{kind} {texts[0]}", kind == "var" and _calls_something(texts[value:])
            content = whole if counts_whole else code
            yield Declaration(label, frozenset(names), content, is_active, embeds=embeds)


def _cut_by_lines(code: list[Token]) -> list[list[Token]]:
    """A member of a group as editions 1 and 2 read it. They ended one after a string of several lines."""
    starts, depth = [0], 0
    for place, (before, token) in enumerate(pairwise(code), 1):
        depth += (before.text in OPENING) - (before.text in CLOSING)
        if not depth and before.line < token.line and before.text not in set("=,+-*/|&."):
            starts.append(place)
    return [code[start:end] for start, end in pairwise([*starts, len(code)])]


def _embeds(node: Node) -> Iterator[str]:
    while (comment := node.prev_named_sibling) and comment.type == "comment":
        if text_of(comment).startswith("//go:embed"):
            yield " ".join(text_of(comment).split())
        node = comment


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
