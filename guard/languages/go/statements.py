"""The declarations at the top of a Go file."""

from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from goldguard.guard.languages.base import Edit, Statement
from goldguard.guard.source.trees import children, descendants, field_text, offsets_in, parse, text_of

_ZEROS = {
    "int_literal": "0",
    "float_literal": "0.0",
    "interpreted_string_literal": '""',
    "raw_string_literal": '""',
    "true": "false",
}


def statements(source: str) -> Iterator[Statement]:
    offset = offsets_in(source)
    for node in children(parse(tree_sitter_go.language(), source + "\n")):
        if node.type not in ("package_clause", "import_declaration"):
            parts = descendants(node) if node.type in ("const_declaration", "var_declaration") else ()
            literals = (part for part in parts if part.type in _ZEROS and not _is_key(part))
            edits = [Edit(offset(one.start_byte), offset(one.end_byte), _ZEROS[one.type]) for one in literals]
            yield Statement(_names(node), offset(node.start_byte), offset(node.end_byte), without_value=edits)


def _is_key(literal: Node) -> bool:
    """True for the key of a map, which would not compile if it were there twice."""
    after = literal.parent.next_sibling if literal.parent else None
    return after is not None and after.type == ":"


def _names(node: Node) -> set[str]:
    if (name := field_text(node, "name")) == "init":
        return {text_of(part) for part in descendants(node) if part.type == "identifier"}
    specs = [part for part in descendants(node) if part.type.endswith(("_spec", "type_alias"))]
    return {name} if name else {text_of(one) for spec in specs for one in spec.children_by_field_name("name")}
