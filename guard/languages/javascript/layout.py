"""The shape of a JavaScript or TypeScript file: its syntax tree without what a formatter changes."""

import re
from collections.abc import Sequence
from itertools import groupby

from tree_sitter import Node

from goldguard.guard.languages.javascript.syntax import STATEMENT_LISTS
from goldguard.guard.source.shapes import Shape, parts_of, shapes_of
from goldguard.guard.source.trees import children, descendants, text_of

_DIRECTIVE = re.compile(r"@(?:vitest?|jest|ts|module)-|@jsx|@flow|^///\s*<")
# Vitest looks for its pragmas anywhere in the file, even in a string.
_PRAGMA = re.compile(r"@(?:(?:vitest|jest)-environment(?:-options)?|module-tag)\s+.*")
_SPACES = ('{" "}', "{' '}")


def shape_of(root: Node) -> Shape:
    pragmas = [found.removesuffix("*/").rstrip() for found in _PRAGMA.findall(text_of(root))]
    return Shape(root.type, root, "\n".join(pragmas), parts_of(root, _rule))


def _rule(node: Node) -> Sequence[Shape] | None:
    kind, parent = node.type, node.parent.type if node.parent else ""
    if kind == "comment":
        # Jest reads only a comment that is the first thing in the file.
        text = f"{node.prev_sibling is None} {' '.join(text_of(node).split())}"
        return [Shape(kind, node, text)] if _DIRECTIVE.search(text_of(node)) else []
    if not node.is_named:
        is_optional = kind in (";", ",") or (kind == "|" and parent == "union_type")
        return [] if is_optional and not _is_hole(node) else None
    if kind == "empty_statement" and parent in STATEMENT_LISTS:
        return []
    if _wraps_only(node):
        return shapes_of(children(node)[0], _rule)
    if kind in ("string", "number", "property_identifier"):
        return [_literal(node, parent)]
    if kind == "jsx_element":
        return [Shape(kind, node, parts=_jsx_parts(node))]
    if kind == "arrow_function" and (name := _lone_parameter(node)):
        rest = (part for part in parts_of(node, _rule) if part.role not in ("parameter", "parameters"))
        return [Shape(kind, node, name, tuple(rest))]
    is_empty_new = kind == "arguments" and parent == "new_expression" and not children(node)
    return [] if is_empty_new else None


def _is_hole(sign: Node) -> bool:
    """True for a comma that leaves an element of an array out."""
    before = sign.prev_sibling
    while before and before.type == "comment":
        before = before.prev_sibling
    return sign.type == "," and before is not None and before.type in (",", "[")


def _wraps_only(node: Node) -> bool:
    """True for parentheses that the tree makes needless, and for a union of one type."""
    if node.type not in ("parenthesized_expression", "parenthesized_type", "union_type"):
        return False
    inner, parent = children(node), node.parent.type if node.parent else ""
    if len(inner) != 1 or any(map(_DIRECTIVE.search, map(text_of, set(node.named_children) - {*inner}))):
        return False
    if parent == "expression_statement":
        return inner[0].type != "string"  # Without them it may be "use strict".
    chains = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")
    # They end an optional chain.
    return not (parent in chains and inner[0].type in chains and "?." in text_of(inner[0]))


def _literal(node: Node, parent: str) -> Shape:
    text = text_of(node)
    if node.type == "number":
        text = text.lower()
        if decimal := re.fullmatch(r"(\d*)\.(\d*?)0*", text):
            text = f"{decimal[1] or 0}.{decimal[2]}".removesuffix(".")
        return Shape("number", node, text)
    if node.type == "string":
        text = text[1:-1]
        if parent != "jsx_attribute":
            text = re.sub(r"""\\(['"])|(\\.)""", lambda found: found[1] or found[2], text)
    # A key means the same with and without quotes, and its role tells it from a value.
    return Shape("name or string", node, text)


def _lone_parameter(function: Node) -> str:
    if parameter := function.child_by_field_name("parameter"):
        return text_of(parameter)
    parameters = children(function.child_by_field_name("parameters"))
    kinds = [node.type for parameter in parameters for node in descendants(parameter)]
    return text_of(parameters[0]) if kinds == ["required_parameter", "identifier"] else ""


def _jsx_parts(element: Node) -> tuple[Shape, ...]:
    """The children, with each run of text as JSX reads it. The tree leaves some white space out."""
    source, done = element.text or b"", 0
    pieces: list[str | Node] = []
    for child in element.children:
        if child.type not in ("jsx_text", "html_character_reference"):
            between = source[done : child.start_byte - element.start_byte].decode("utf-8", "surrogateescape")
            pieces += [_jsx_text(between), " " if text_of(child) in _SPACES else child]
            done = child.end_byte - element.start_byte
    parts: list[Shape] = []
    for _, group in groupby(pieces, lambda piece: isinstance(piece, str)):
        run = list(group)
        if text := "".join(piece for piece in run if isinstance(piece, str)):
            parts.append(Shape("jsx_text", element, text))
        parts += (shape for piece in run if isinstance(piece, Node) for shape in shapes_of(piece, _rule))
    return tuple(parts)


def _jsx_text(text: str) -> str:
    return " ".join(filter(None, re.split(r"[ \t]*\n[ \t]*", text)))
