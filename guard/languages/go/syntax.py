"""Reading Go source with its tree-sitter grammar."""

import re
from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from goldguard.guard.languages.base import DeclaredTest
from goldguard.guard.source.disk import Disk, remembered
from goldguard.guard.source.tokens import Token, string_token
from goldguard.guard.source.trees import (
    children,
    comment_above,
    descendants,
    field_text,
    line_of,
    parse,
    text_of,
    tokens_of,
)
from goldguard.guard.source.values import ROOT

STRINGS = ("interpreted_string_literal", "raw_string_literal", "rune_literal")
TEST = re.compile(r"(?:Test|Fuzz)(?![a-z]|Main$)\w*")
# A title that is given to `Run`, or that opens or names a row of a table.
_SUBTEST = re.compile(r'(?m)(?:\.Run\(|\b(?:[Nn]ame|desc|title):|^\s*\{)\s*"([^"\\\n]+)"')


def parse_source(source: str) -> Node:
    return parse(tree_sitter_go.language(), source + "\n")


@remembered
def tree(disk: Disk, path: str) -> Node:
    return parse_source(disk.text(path))


def tokens(node: Node) -> list[Token]:
    return tokens_of(node, _string)


def _string(node: Node) -> list[Token] | None:
    return [string_token(text_of(node), line_of(node))] if node.type in STRINGS else None


def declared_tests(disk: Disk, path: str) -> Iterator[DeclaredTest]:
    for node in children(tree(disk, path)):
        if node.type == "function_declaration" and TEST.fullmatch(name := field_text(node, "name")):
            titles = _SUBTEST.findall(body) if ".Run(" in (body := text_of(node)) else []
            cases = tuple(f"{name}/{title.replace(' ', '_')}" for title in titles)
            disabled = "skip" if _always_skips(node) else None
            yield DeclaredTest(name, line_of(node), disabled, comment_above(node), cases=cases)


def _always_skips(test: Node) -> bool:
    names = [field_text(parameter, "name") for parameter in children(test.child_by_field_name("parameters"))]
    skipping = {f"{name}.{method}" for name in names[:1] for method in ("Skip", "Skipf", "SkipNow")}
    statements = (line for lines in children(test.child_by_field_name("body")) for line in children(lines))
    return any(field_text(call, "function") in skipping for line in statements for call in children(line))


def strings(disk: Disk, path: str) -> list[str]:
    return [*_embedded(disk, path), *(token.string for token in tokens(tree(disk, path)) if token.string)]


def c_like_tokens(disk: Disk, path: str) -> list[Token]:
    """The tokens, with a colon before each parameter's type, and a call that reads each embedded file."""
    parameters = (
        node for node in descendants(tree(disk, path)) if node.type.endswith("parameter_declaration")
    )
    types = {node.child_by_field_name("type") for node in parameters if node.child_by_field_name("name")}
    reads = [("read", "(", f'"{ROOT}/{path}/../{name}', ")", ";") for name in _embedded(disk, path)]
    code = tokens_of(tree(disk, path), _string, lambda node: ":" if node in types else "")
    return [Token(text, 0) for read in reads for text in read] + code


def _embedded(disk: Disk, path: str) -> list[str]:
    return " ".join(re.findall(r"//go:embed (.*)", disk.text(path))).split()
