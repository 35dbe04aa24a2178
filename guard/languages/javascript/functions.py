"""The functions of JavaScript and TypeScript source."""

from collections.abc import Iterator

from tree_sitter import Node

from goldguard.guard.languages.base import DeclaredTest, Function
from goldguard.guard.languages.javascript.syntax import parse_source, tree
from goldguard.guard.source.disk import Disk, remembered
from goldguard.guard.source.trees import children, descendants, field_text, line_of, offsets_in, text_of

# TypeScript does not see through this condition, so it checks the code after it as before.
ALWAYS = 'if (!"".length)'
FUNCTIONS = frozenset(
    """function_declaration function_expression generator_function_declaration generator_function
    arrow_function method_definition""".split()
)
_NAMES = ("identifier", "shorthand_property_identifier", "this", "import")
TYPED = (".ts", ".tsx", ".mts", ".cts")


def functions(source: str, path: str) -> Iterator[Function]:
    offset = offsets_in(source)
    for node in descendants(parse_source(source, path)):
        if node.type not in FUNCTIONS or (body := node.child_by_field_name("body")) is None:
            continue
        name, lines = _name(node), (line_of(node), node.end_point[0] + 1)
        has_no_value = name == "constructor" or any(child.type == "set" for child in node.children)
        value = " undefined as never" if path.endswith(TYPED) and not has_no_value else ""
        leaving = f"{ALWAYS} return{value};"
        if body.type != "statement_block":
            start, end = offset(body.start_byte), offset(body.end_byte)
            yield Function(name, *lines, start, end, leaving, ("{ ", " return (", "); }"))
        elif statements := _after_super(children(body)):
            start, end = offset(statements[0].start_byte), offset(body.end_byte - 1)
            # The call of `super` may lack its semicolon.
            yield Function(name, *lines, start, end, leaving, (";", " ", ""))


def does_nothing(disk: Disk, path: str, test: DeclaredTest) -> bool:
    return test.line in _lines_with_idle_callbacks(disk, path)


@remembered
def _lines_with_idle_callbacks(disk: Disk, path: str) -> set[int]:
    """The lines on which calls start that are given functions, if none of those does anything."""
    idle: dict[int, bool] = {}
    for call in descendants(tree(disk, path)):
        arguments = children(call.child_by_field_name("arguments"))
        for body in (node.child_by_field_name("body") for node in arguments if node.type in FUNCTIONS):
            idle[line_of(call)] = idle.get(line_of(call), True) and _is_idle(body)
    return {line for line, is_idle in idle.items() if is_idle}


def _is_idle(body: Node | None) -> bool:
    first = children(body)[:1] if body and body.type == "statement_block" else []
    run = first if first and first[0].type == "return_statement" else filter(None, [body])
    parts = [part for node in run for part in descendants(node)]
    own = {field_text(part, "name") for part in parts if part.type == "variable_declarator"}
    return {text_of(part) for part in parts if part.type in _NAMES} <= own | {"assert", "expect"}


def _after_super(statements: list[Node]) -> list[Node]:
    """The statements that a constructor can do without."""
    for at, statement in enumerate(statements):
        if any(field_text(call, "function") == "super" for call in children(statement)):
            return statements[at + 1 :]
    return statements


def _name(function: Node) -> str:
    """Its own name, or that of what it is assigned to."""
    holders = [function, *filter(None, [function.parent])]
    names = (field_text(node, field) for node in holders for field in ("name", "key", "left"))
    return next(filter(None, names), "(anonymous)")
