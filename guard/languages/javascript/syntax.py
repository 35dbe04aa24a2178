"""Reading JavaScript and TypeScript with their tree-sitter grammar."""

from collections.abc import Collection

import tree_sitter_typescript
from tree_sitter import Node

from goldguard.core.filetypes import JAVASCRIPT
from goldguard.guard.source.disk import Disk, remembered
from goldguard.guard.source.tokens import Token, string_token
from goldguard.guard.source.trees import children, descendants, line_of, parse, text_of, tokens_of

STRINGS = ("string", "template_string")
_COMPOUND = ("_statement", "_declaration", "_expression", "arrow_function")
STATEMENT_LISTS = ("program", "statement_block", "switch_case", "switch_default")


def parse_source(source: str, name: str) -> Node:
    """The tree of a file of this name. JSON is read as a module that exports the value."""
    if name.endswith((".ts", ".mts", ".cts")):
        # Only there can `<T>value` be a cast.
        return parse(tree_sitter_typescript.language_typescript(), source)
    code = source if name.endswith(JAVASCRIPT) else f"export default {source}"
    return parse(tree_sitter_typescript.language_tsx(), code)


@remembered
def tree(disk: Disk, path: str) -> Node:
    return parse_source(disk.text(path), path)


def string_in(node: Node) -> str | None:
    return string_token(text_of(node), 0).string if node.type in STRINGS else None


def key_of(pair: Node) -> str:
    """The key of an object's member, without quotes."""
    key = pair.child_by_field_name("key")
    return (key and string_in(key)) or text_of(key)


def frozen_tokens(root: Node, left_out: Collection[Node] = ()) -> list[Token]:
    """The tokens to digest.

    A mark at the start of each statement and expression takes the place of semicolons and parentheses, which
    formatters add and remove. Code with an error gets none, since parsers differ in how they recover.
    """
    nodes = [node for top in children(root) if not top.has_error for node in descendants(top)]
    groups = [node for node in nodes if node.type == "parenthesized_expression"]
    ignored = {
        *left_out,
        *filter(_is_filler, nodes),
        *(end for group in groups for end in group.children if not end.is_named),
    }
    marked = {node for node in nodes if node.type.endswith(_COMPOUND)}.difference(groups, ignored)
    return tokens_of(
        root,
        lambda node: [] if node in ignored else _literal(node),
        lambda node: "\n" if node in marked else "",
    )


def _is_filler(node: Node) -> bool:
    """True for a semicolon that ends nothing, and for the `{" "}` that a formatter puts in JSX."""
    if node.type == "empty_statement":
        return node.parent is not None and node.parent.type in STATEMENT_LISTS
    return node.type == "jsx_expression" and text_of(node) in ('{" "}', "{' '}")


def _literal(node: Node) -> list[Token] | None:
    if node.type in STRINGS and node.is_named:
        return [string_token(text_of(node), line_of(node))]
    if node.type == "regex":
        return [Token(text_of(node), line_of(node))]
    if node.type == "jsx_text":
        # The prefix keeps a bracket or a semicolon in the text from being taken for code.
        return [Token(f"<{word}", line_of(node)) for word in text_of(node).split()]
    return None


def strings(disk: Disk, path: str) -> list[str]:
    return [token.string for token in tokens_of(tree(disk, path), _literal) if token.string]


def c_like_tokens(disk: Disk, path: str) -> list[Token]:
    """The tokens, with the parts of each template joined by `+`."""
    return tokens_of(tree(disk, path), _concatenation)


def _concatenation(node: Node) -> list[Token] | None:
    if node.type != "template_string" or "${" not in text_of(node):
        return _literal(node)
    texts = ["(", '"']
    for part in children(node):
        if part.type == "template_substitution":
            code = (token.text for inner in children(part) for token in tokens_of(inner, _concatenation))
            texts += ["+", "(", *code, ")", "+", '"']
        else:
            texts[-1] += text_of(part)
    return [Token(text, line_of(node)) for text in [*texts, ")"]]
