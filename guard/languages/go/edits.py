"""Telling layout and added tests from other edits of a Go file."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from goldguard.core.filetypes import is_test_file
from goldguard.guard.languages.base import Addition
from goldguard.guard.languages.go.declarations import free_names
from goldguard.guard.languages.go.syntax import STRINGS, TEST, parse_source, tokens, tree
from goldguard.guard.source.disk import Disk, decoded, folder_of, joined
from goldguard.guard.source.shapes import Shape, enclosing, inserted, outside, parts_of, shapes_of
from goldguard.guard.source.trees import children, descendants, field_text, text_of

_DIRECTIVE = re.compile(r"//go:|//\s*\+build|/[/*]line |//export ")
_NUMBERS = ("int_literal", "float_literal", "imaginary_literal")
_IDENTIFIERS = ("identifier", "type_identifier", "package_identifier")
# These run unasked, or would replace a predeclared name for the whole package.
_RESERVED = frozenset(
    """init main TestMain any bool byte comparable complex64 complex128 error float32 float64 int int8 int16
    int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close
    complex copy delete imag len make max min new panic print println real recover""".split()
)
_LASTING_CALLS = re.compile(r"(?:os|syscall)\.(?:\w+env|Chdir|Exit)|flag\.\w+|(?:reflect|unsafe)\.\w*Pointer")
_PURE_CALLS = re.compile(r"make|len|string|errors\.New|regexp\.MustCompile|time\.Date|fmt\.\w+f|strings\.\w+")
_REFERENCES = ("selector_expression", "index_expression", "slice_expression", "unary_expression")


def same_syntax(old: bytes, new: bytes) -> bool:
    before, after = parse_source(decoded(old)), parse_source(decoded(new))
    is_read = not (before.has_error or after.has_error)
    return is_read and _imports(before) == _imports(after) and _code(before) == _code(after)


def addition(old: bytes, new: bytes) -> Addition | None:
    before, after = parse_source(decoded(old)), parse_source(decoded(new))
    added = inserted(_code(before), _code(after), ["source_file"])
    if added is None or before.has_error or after.has_error or not _imports(before) <= _imports(after):
        return None
    aliases = {alias for alias, _ in _imports(after) - _imports(before) if alias}
    names = {name for node in added for name in _names(node)} - {"_"}
    used = {text_of(node) for node in descendants(before) if node.type in _IDENTIFIERS}
    if aliases & {"_", "."} or (names | aliases) & (used | _RESERVED):
        return None
    if not all(_only_declares(node, names) and not _leaves_changes(node) for node in added):
        return None
    return Addition(names, any(map(TEST.fullmatch, names)))


def names_in_reach(disk: Disk, path: str) -> Iterator[str]:
    """The names that the package's other test files take from elsewhere."""
    for name in filter(is_test_file, disk.names(folder_of(path))):
        if (other := joined(folder_of(path), name)) != path:
            yield from free_names(tokens(tree(disk, other)))


def _imports(root: Node) -> set[tuple[str, str]]:
    """Each import's alias and path. Their order has no meaning, and gofmt sorts them."""
    found = (node for node in descendants(root) if node.type == "import_spec")
    return {(field_text(node, "name"), field_text(node, "path")) for node in found}


def _code(root: Node) -> Shape:
    # With cgo, the comments hold C.
    text = text_of(root) if ("", '"C"') in _imports(root) else ""
    return Shape(root.type, root, text, parts_of(root, _rule))


def _rule(node: Node) -> Sequence[Shape] | None:
    text = text_of(node)
    if node.type == "comment":
        # An example's last comment is the output that it expects.
        is_in_example = any(field_text(outer, "name").startswith("Example") for outer in enclosing(node))
        return [Shape("comment", node, text.rstrip())] if is_in_example or _DIRECTIVE.match(text) else []
    if node.type in STRINGS or node.type in _NUMBERS:
        return [Shape(node.type, node, text if node.type in STRINGS else text.lower())]
    if node.type == "parenthesized_expression":
        return shapes_of(children(node)[0], _rule)
    is_layout = node.type in (",", ";", "empty_statement", "import_declaration") or not text.strip()
    return [] if is_layout else None


def _names(declaration: Node) -> Iterator[str]:
    if declaration.type != "method_declaration":
        for node in outside(declaration, ("parameter_list", "block", "struct_type", "interface_type")):
            yield from (text_of(name) for name in node.children_by_field_name("name") if name.is_named)


def _only_declares(node: Node, new_names: set[str]) -> bool:
    if node.type == "method_declaration":
        # A method changes which interfaces its type satisfies.
        receiver = descendants(children(node)[0])
        return all(text_of(part) in new_names for part in receiver if part.type == "type_identifier")
    if node.type == "var_declaration":
        calls = (part for part in outside(node, ["func_literal"]) if part.type == "call_expression")
        return all(_PURE_CALLS.fullmatch(field_text(call, "function")) for call in calls)
    return node.type in ("package_clause", "function_declaration", "const_declaration", "type_declaration")


def _leaves_changes(declaration: Node) -> bool:
    """True if the code visibly changes something that outlives a test."""
    for node in descendants(declaration):
        targets: list[Node] = []
        if node.type in ("assignment_statement", "range_clause") and not _declares(node):
            targets = children(node.child_by_field_name("left"))
        elif node.type in ("inc_statement", "dec_statement") or field_text(node, "operator") == "&":
            targets = children(node) if node.type != "binary_expression" else []
        elif field_text(node, "function") in ("delete", "clear", "copy"):
            targets = children(node.child_by_field_name("arguments"))[:1]
        if _LASTING_CALLS.fullmatch(text_of(node)) or any(map(_is_shared, targets)):
            return True
    return False


def _declares(node: Node) -> bool:
    return any(child.type == ":=" for child in node.children)


def _is_shared(target: Node, is_within: bool = False) -> bool:
    """True for a variable of a package, and for what lies within a local that may refer to one."""
    if target.type in (*_REFERENCES, "parenthesized_expression", "type_assertion_expression"):
        return _is_shared(children(target)[0], is_within=True)
    if target.type != "identifier" or text_of(target) == "_":
        return False
    if not (binding := _binding(target)):
        return True
    if binding.type == "parameter_declaration":
        holder = binding.parent
        is_receiver = holder and holder.parent and holder.parent.child_by_field_name("receiver") == holder
        return is_within and not is_receiver
    values = children(binding.child_by_field_name("right") or binding.child_by_field_name("value"))
    return is_within and any(_is_shared(value, is_within=True) for value in values)


def _binding(name: Node) -> Node | None:
    """The declaration, within a function, that gives the name its meaning here."""
    hidden = ("block", "func_literal", "if_statement", "for_statement", "expression_case", "default_case")
    for scope in enclosing(name):
        earlier = (child for child in children(scope) if child.end_byte <= name.start_byte)
        nodes = [node for child in earlier for node in outside(child, hidden) if scope.parent]
        for node in reversed(nodes):
            declared = children(node.child_by_field_name("left")) if _declares(node) else []
            if node.type in ("var_spec", "parameter_declaration"):
                declared = node.children_by_field_name("name")
            if text_of(name) in map(text_of, declared):
                return node
    return None
