"""The statements at the top of a Python module."""

import ast
from collections.abc import Iterator
from pathlib import PurePath

from goldguard.guard.languages.base import Edit, Statement
from goldguard.guard.languages.python import syntax
from goldguard.guard.languages.python.functions import Source


def statements(source: str, path: str) -> Iterator[Statement]:
    parsed = Source(source)
    for node in parsed.tree.body:
        if not syntax.is_filler(node):
            value = getattr(node, "value", None) if syntax.targets_of(node) else None
            edits = [Edit(parsed.start(value), parsed.end(value), "None")] if value else []
            is_link = isinstance(node, ast.Import | ast.ImportFrom)
            yield Statement(
                _names(node, PurePath(path)), parsed.start(node), parsed.end(node), is_link, edits
            )


def _names(node: ast.stmt, path: PurePath) -> set[str]:
    if isinstance(node, syntax.Function | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names} - {"*"}
    if isinstance(node, ast.If) and "__main__" in syntax.strings(node.test):
        return {path.name, "-m"}
    if targets := syntax.targets_of(node):
        return {name for target in targets for name in _changed(target)}
    # What only has an effect may matter to whoever imports the module.
    return {*_changed(node), path.parent.name if path.stem == "__init__" else path.stem}


def _changed(node: ast.AST) -> Iterator[str]:
    """The names that the code binds, and those of the objects that it may change."""
    for part in ast.walk(node):
        if isinstance(part, syntax.Function | ast.ClassDef):
            yield part.name
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            yield part.id
        elif isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.value, ast.Name):
            yield part.value.id
