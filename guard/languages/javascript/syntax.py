"""Reading JavaScript and TypeScript with their tree-sitter grammar."""

from collections.abc import Collection

import tree_sitter_typescript
from tree_sitter import Node

from goldguard.core.filetypes import JAVASCRIPT
from goldguard.guard.source.disk import Disk, remembered
from goldguard.guard.source.tokens import Token, string_token
from goldguard.guard.source.trees import children, line_of, parse, text_of, tokens_of

STRINGS = ("string", "template_string")
_STATEMENT_LISTS = ("program", "statement_block", "switch_case", "switch_default")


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
    """The tokens to digest. The start of each statement is marked, since a semicolon alone does not count."""
    return tokens_of(root, lambda node: [] if node in left_out else _literal(node), _statement_mark)


def _statement_mark(node: Node) -> str:
    is_spare_semicolon = (
        node.type == "empty_statement" and node.parent and node.parent.type in _STATEMENT_LISTS
    )
    return "\n" if node.type.endswith(("_statement", "_declaration")) and not is_spare_semicolon else ""


def _literal(node: Node) -> list[Token] | None:
    if node.type in STRINGS:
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
