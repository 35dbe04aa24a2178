"""The statements at the top of a JavaScript or TypeScript module."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from tree_sitter import Node

from goldguard.guard.languages.base import Edit, Statement
from goldguard.guard.languages.javascript.functions import FUNCTIONS, TYPED
from goldguard.guard.languages.javascript.syntax import parse_source
from goldguard.guard.source.trees import children, descendants, field_text, offsets_in, text_of

_TYPES = ("interface_declaration", "type_alias_declaration", "function_signature", "ambient_declaration")
_LINK = re.compile(
    r"import\b(?!\s*[(.]).*|export\s*(?:type\s*)?[{*].*|[\"']use \w+[\"'];?|#!.*"
    r"|(?:const|let|var)\s[^=]+=\s*require\([^()]*\)[\w.]*;?"
    r"|(?:export default|(?:module\.)?exports(?:\.\w+)?\s*=)\s*(?:[A-Za-z_$][\w$]*|\{[\w$,\s]*\});?",
    re.DOTALL,
)


def statements(source: str, path: str) -> Iterator[Statement]:
    offset, nothing = offsets_in(source), "(undefined as any)" if path.endswith(TYPED) else "(undefined)"
    for top in children(parse_source(source, path)):
        node = top.child_by_field_name("declaration") or top
        if node.type in _TYPES:
            continue
        is_link = _LINK.fullmatch(text_of(top)) is not None
        values = [] if is_link else _values(node)
        edits = [Edit(offset(value.start_byte), offset(value.end_byte), nothing) for value in values]
        names = _names(node, is_link)
        is_default = any(child.type == "default" for child in top.children)
        if is_default or (not is_link and (not names or node.type == "expression_statement")):
            # Whoever imports the module may get it under any name.
            file = PurePath(path)
            names.add(file.parent.name if file.stem == "index" else file.stem)
        yield Statement(names, offset(top.start_byte), offset(top.end_byte), is_link, edits)


def _values(node: Node) -> list[Node]:
    """What a declaration, an assignment or a default export gives, unless it is a function."""
    holders = (
        [node, *children(node)] if node.type.endswith(("declaration", "expression_statement")) else [node]
    )
    assigning = ("variable_declarator", "assignment_expression", "export_statement")
    found = (
        holder.child_by_field_name("value") or holder.child_by_field_name("right")
        for holder in holders
        if holder.type in assigning
    )
    return [value for value in found if value and value.type not in FUNCTIONS]


def _names(node: Node, is_link: bool) -> set[str]:
    if name := field_text(node, "name"):
        return {name}
    if is_link:
        words = (
            part for part in descendants(node) if part.type.endswith(("identifier", "identifier_pattern"))
        )
        return {text_of(word) for word in words if not _is_renamed(word)}
    bound = " ".join(field_text(part, "name") or field_text(part, "left") for part in children(node))
    first = re.findall(r"^[\w$]+(?=[.\[])", text_of(node))
    return {*re.findall(r"[\w$]+", bound), *first} - {"module", "exports"}


def _is_renamed(word: Node) -> bool:
    """True for the old name in `old as new`, `{ old: new }`, `exports.new = old` and `require(...).old`."""
    before, after = (text_of(node) for node in (word.prev_sibling, word.next_sibling))
    return (
        after in ("as", ":")
        or before in ("=", "default")
        or (before == "." and text_of(word.parent).startswith("require"))
    )
