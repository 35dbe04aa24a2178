"""Which settings in the configuration of Vite, Vitest or Jest are free to change."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from goldguard.core.graphs import reachable
from goldguard.guard.languages.javascript.syntax import key_of
from goldguard.guard.source.trees import children, descendants, field_text, text_of

FREE_KEY = re.compile(
    r"coverage\w*|collectCoverage\w*|reporters|outputFile|verbose|server|build|preview|base"
)
_RUNNER = re.compile(r"vite|vitest/config|jest-config|(?:node:)?(?:path|url)")
_NAMES = ("identifier", "shorthand_property_identifier", "type_identifier")
_PURE = re.compile(r"Number|parseInt|(?:path\.)?(?:resolve|join|dirname)|fileURLToPath|URL")
_KEYS_WITH_SETTINGS = ("test", "projects", "workspace")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_TAKES_SETTINGS = re.compile(
    r"define\w*(?:Config|Project|Workspace)|mergeConfig|createJestConfig|getViteConfig"
)
# Nodes whose value is that of a node in them, or a list of such values.
_PASSING_ON = frozenset(
    """parenthesized_expression as_expression satisfies_expression await_expression ternary_expression array
    arguments spread_element object return_statement if_statement else_clause statement_block""".split()
)


def free_settings(root: Node, is_config_file: bool) -> set[Node]:
    """The settings that cannot decide a result.

    A key is free only as a setting: an alias, a variable or a plugin's option may have the same name.
    """
    nodes = list(descendants(root))
    variables = {field_text(node, "name"): node for node in nodes if node.type == "variable_declarator"}
    starts = [node for node in nodes if _takes_settings(node)]
    if is_config_file:
        starts += [children(node)[-1] for node in nodes if _exports_by_default(node)]
    settings = reachable(starts, partial(_settings_within, variables))
    free = {node for node in settings if node.type == "pair" and FREE_KEY.fullmatch(key_of(node))}
    while is_config_file and (more := set(_only_for(free, nodes)) - free):
        free |= more
    return free


def _only_for(free: set[Node], nodes: list[Node]) -> Iterator[Node]:
    """The plain constants, and the imports from the runner or for paths, that no other code uses."""
    within = {inner for node in free for inner in descendants(node)}
    uses = Counter(text_of(node) for node in nodes if node.type in _NAMES and node not in within)
    for statement in children(nodes[0]):
        inner = list(descendants(statement))
        if statement.type == "import_statement" and _RUNNER.fullmatch(field_text(statement, "source")[1:-1]):
            names = [node for node in inner if node.type == "import_specifier"]
            unused = [name for name in names if uses[text_of(children(name)[-1])] == 1]
            bound = [text_of(node) for node in inner if node.type == "identifier"]
            is_all = bool(bound) and all(uses[name] <= 1 for name in bound)
            yield from [statement] if is_all else unused
        elif statement.type == "lexical_declaration":
            is_unused = all(uses[field_text(one, "name")] == 1 for one in children(statement))
            yield from [statement] if is_unused and all(map(_has_no_effect, inner)) else []


def _has_no_effect(node: Node) -> bool:
    if node.type in ("call_expression", "new_expression"):
        return bool(_PURE.fullmatch(text_of(children(node)[0])))
    is_effect = node.type.endswith(("assignment_expression", "update_expression"))
    return not is_effect and field_text(node, "operator") != "delete"


def _takes_settings(node: Node) -> bool:
    return node.type == "call_expression" and bool(_TAKES_SETTINGS.fullmatch(field_text(node, "function")))


def _exports_by_default(node: Node) -> bool:
    if node.type == "assignment_expression":
        return field_text(node, "left") == "module.exports"
    return node.type == "export_statement" and any(child.type in ("default", "=") for child in node.children)


def _settings_within(variables: dict[str, Node], node: Node) -> Iterator[Node]:
    """The nodes that hold settings, given that this one does."""
    if node.type in _PASSING_ON:
        yield from children(node)
    elif node.type in ("identifier", "shorthand_property_identifier"):
        is_settings = node.type == "identifier" or text_of(node) in _KEYS_WITH_SETTINGS
        yield from children(variables.get(text_of(node)))[1:] if is_settings else ()
    elif node.type == "pair":
        yield from children(node)[1:] if key_of(node) in _KEYS_WITH_SETTINGS else ()
    elif _takes_settings(node) or node.type in _FUNCTIONS:
        yield from children(node)[-1:]
