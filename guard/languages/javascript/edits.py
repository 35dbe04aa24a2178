"""Telling layout and added tests from other edits of a JavaScript or TypeScript file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from goldguard.guard.languages.base import Addition, DeclaredTest
from goldguard.guard.languages.javascript.declared import callee_words, tests_in
from goldguard.guard.languages.javascript.layout import shape_of
from goldguard.guard.languages.javascript.syntax import key_of, parse_source
from goldguard.guard.source.disk import decoded
from goldguard.guard.source.shapes import enclosing, inserted, outside
from goldguard.guard.source.trees import children, descendants, field_text, text_of

_LISTS = ("program", "statement_block", "named_imports", "import_clause")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration", "method_definition")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_DECLARATIONS = (
    *_VARIABLES,
    *(f"{kind}_declaration" for kind in ("function", "class", "interface", "type_alias", "enum")),
)
_IMPORTS = ("import_statement", "import_specifier", "named_imports")
_MEMBERS = ("member_expression", "subscript_expression")
_WRAPPERS = tuple(f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "non_null", "await"))
# Compiled code uses these without the source naming them.
_RESERVED = frozenset({"require", "module", "exports", "Object", "Promise", "Symbol", "h", "React"})
_HOOK = re.compile(r"(?:test\.)?(?:before|after)(?:Each|All)?")
_PURE_CALL = re.compile(
    r"(?:vi|jest)\.fn|Date|Map|Set|URL|RegExp|Error|Number|String|BigInt|Symbol|Object\.freeze|JSON\.\w+"
    r"|(?:path\.)?(?:join|resolve|dirname)|fileURLToPath|.*\.repeat|require"
)
_LASTING = re.compile(
    r"(?:vi|vitest|jest|mock)\.(?!fn$|waitFor$)\w+|expect\.(?:extend|add\w+|setState)|eval|Function"
    r"|process\.(?:exit|chdir|on)|Reflect\.\w+|Object\.(?:assign|define\w+|setPrototypeOf)"
    r"|(?:test|it)\.(?:use|scoped|describe\.configure)"
)
_CHANGING_METHOD = re.compile(
    r"push|pop|shift|unshift|splice|sort|reverse|fill|set|add|delete|clear|use|mock[A-Z]\w*"
)


def same_syntax(path: str, old: bytes, new: bytes) -> bool:
    before, after = parse_source(decoded(old), path), parse_source(decoded(new), path)
    return not (before.has_error or after.has_error) and shape_of(before) == shape_of(after)


def addition(path: str, old: bytes, new: bytes) -> Addition | None:
    before, after = parse_source(decoded(old), path), parse_source(decoded(new), path)
    added = inserted(shape_of(before), shape_of(after), _LISTS)
    if added is None or before.has_error or after.has_error:
        return None
    names = {name for node in added for name in _names(node)}
    imported = {name for node in added if node.type in _IMPORTS for name in _names(node)}
    needed = {name for node in added if node.type not in _IMPORTS for name in _mentions(node)}
    if names & (_mentions(before) | _RESERVED) or not imported <= needed:
        return None
    if not all(_is_among_tests(node) and _only_declares(node) for node in added):
        return None
    if any(_leaves_changes(part, added) for node in added for part in descendants(node)):
        return None
    old_tests, tests = tests_in(before), tests_in(after)
    for test in old_tests:
        if sum(_may_share_name(test, other) for other in tests) != sum(
            _may_share_name(test, other) for other in old_tests
        ):
            return None
    return Addition(names, len(tests) > len(old_tests))


def _may_share_name(one: DeclaredTest, other: DeclaredTest) -> bool:
    pairs = ((one, other), (other, one))
    return any(re.fullmatch(a.pattern or re.escape(a.name), b.name) for a, b in pairs)


def _mentions(top: Node) -> set[str]:
    nodes = descendants(top)
    return {text_of(n) for n in nodes if "identifier" in n.type and n.type != "property_identifier"}


def _names(node: Node) -> Iterator[str]:
    """The names that a statement, or a part of an import, binds."""
    if node.type == "import_specifier":
        yield text_of(children(node)[-1])
    elif node.type in (*_IMPORTS, *_VARIABLES, "import_clause", "namespace_import", "export_statement"):
        yield from (name for child in children(node) for name in _names(child))
    elif node.type == "identifier":
        yield text_of(node)
    elif name := node.child_by_field_name("name"):
        yield from _mentions(name)


def _is_group(call: Node) -> bool:
    return call.type == "call_expression" and not {"describe", "suite"}.isdisjoint(callee_words(call))


def _is_among_tests(node: Node) -> bool:
    """True at the top of the file, in an import, and right in the body of a group of tests."""
    outer = list(enclosing(node))
    if len(outer) == 1 or outer[-2].type == "import_statement":
        return True
    return (
        len(outer) > 5 and outer[1].type in _FUNCTIONS and _is_group(outer[3]) and _is_among_tests(outer[4])
    )


def _only_declares(node: Node, in_new_group: bool = False) -> bool:
    """True if running the statement does no more than declare tests, or give names their values."""
    if node.type in _IMPORTS:
        return any(_names(node))
    if node.type == "export_statement":
        return all(inner.type in _DECLARATIONS and _only_declares(inner) for inner in children(node))
    if node.type in _DECLARATIONS:
        return _is_pure(node)
    call = children(node)[0] if node.type == "expression_statement" else node
    if call.type != "call_expression":
        return False
    is_own_hook = in_new_group and _HOOK.fullmatch(field_text(call, "function"))
    arguments = children(call.child_by_field_name("arguments"))
    options = {key_of(pair) or text_of(pair) for one in arguments[1:2] for pair in children(one)}
    words = callee_words(call)
    if not (words or is_own_hook) or "only" in {*words, *options} or not _is_pure(call):
        return False
    if not _is_group(call):
        # Without a title, `test.skip()` skips the tests around it.
        return bool(is_own_hook) or len(arguments) > 1 or "todo" in words
    body = arguments[-1].child_by_field_name("body") if arguments else None
    statements = children(body) if body and body.type == "statement_block" else [body]
    return all(inner and _only_declares(inner, in_new_group=True) for inner in statements)


def _is_pure(top: Node) -> bool:
    """True if all that is called as the file is loaded changes nothing."""
    for node in outside(top, _FUNCTIONS):
        callee = field_text(node, "function") or field_text(node, "constructor")
        is_table = callee.endswith((".each", ".for", ".skipIf", ".runIf"))
        is_top = node == top and node.type == "call_expression"
        if callee and not (is_top or is_table or _PURE_CALL.fullmatch(callee)):
            return False
    return True


def _leaves_changes(node: Node, added: list[Node]) -> bool:
    """True if the node visibly changes something that the old tests can see."""
    if node.type in ("identifier", "member_expression") and _LASTING.fullmatch(text_of(node)):
        return True
    if node.type in ("assignment_expression", "augmented_assignment_expression", "update_expression"):
        return _is_shared(children(node)[0], added)
    if node.type == "unary_expression" and field_text(node, "operator") == "delete":
        return _is_shared(children(node)[0], added)
    callee = node.child_by_field_name("function")
    if callee and _CHANGING_METHOD.fullmatch(field_text(callee, "property")):
        return _is_shared(callee, added)
    return False


def _is_shared(target: Node, added: list[Node], is_within: bool = False) -> bool:
    """True unless the target is a variable of the added code, or lies within a value that this code made."""
    if target.type in (*_MEMBERS, *_WRAPPERS):
        return _is_shared(children(target)[0], added, is_within or target.type in _MEMBERS)
    if target.type == "call_expression":
        return field_text(target, "function") in ("require", "import", "Object.getPrototypeOf")
    if target.type != "identifier":
        return target.type.endswith(("_pattern", "ternary_expression", "binary_expression"))
    for scope in enclosing(target):
        variables = (one for line in children(scope) if line.type in _VARIABLES for one in children(line))
        if variable := next((one for one in variables if text_of(target) in _names(one)), None):
            if set(added).isdisjoint(enclosing(variable)):
                return True
            stores = (node for node in descendants(scope) if field_text(node, "left") == text_of(target))
            values = [variable.child_by_field_name("value")]
            values += (children(node)[-1] for node in stores if node.type == "assignment_expression")
            return is_within and any(value and _is_reference(value) for value in values)
    return True


def _is_reference(value: Node) -> bool:
    """True for a value that is not made on the spot."""
    if value.type in _WRAPPERS:
        return _is_reference(children(value)[0])
    return value.type in ("identifier", *_MEMBERS) or _is_shared(value, [])
