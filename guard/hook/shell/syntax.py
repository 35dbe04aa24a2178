"""Parsing shell text with tree-sitter-bash, and putting right what the grammar is known to misread."""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import TypeAlias

    import tree_sitter

Node: TypeAlias = "tree_sitter.Node"  # A string, since the package itself is never imported.

MAX_SCRIPT_BYTES = 256 * 2**10
HEREDOC_PATH = "/dev/heredoc/"
HEREDOC = r"""(?<!<)<<(-?)[ \t]*(?:'([^'\n]+)'|"([^"\n]+)"|(\\?)([\w.!@%-]+))"""
OPERATORS = ("&&", "||", "|", "|&")


def _binding(package: str) -> ModuleType:
    """The package's compiled part alone: its `__init__` imports more than the rest of the hook does."""
    name = f"{package}._binding"
    outer = PathFinder.find_spec(package)
    spec = PathFinder.find_spec(name, outer.submodule_search_locations) if outer else None
    module = spec.loader.create_module(spec) if spec and spec.loader and name not in sys.modules else None
    if module is None or spec is None or spec.loader is None:
        __import__(package)
        return sys.modules[package]
    spec.loader.exec_module(module)
    return module


_tree_sitter = _binding("tree_sitter")
_parser = _tree_sitter.Parser(_tree_sitter.Language(_binding("tree_sitter_bash").language()))


class TooBigError(ValueError):
    """The error for a script over the size limit."""


class Heredoc:
    """A here-document. It `expands` variables unless its end mark was quoted."""

    def __init__(self, body: str, expands: bool) -> None:
        self.body = body
        self.expands = expands


class ListItem:
    """One command of a list or pipeline, with its redirects and the operator before it."""

    def __init__(self, node: Node | None, operator: str = "") -> None:
        self.node = node
        self.operator = operator
        self.redirects: list[Node] = []


def parse(script: str, heredocs: list[Heredoc]) -> Node:
    if "<<" in script:
        script = _lift_heredocs(script, heredocs)
    # The grammar joins a line that starts with a backslash, as in `\rm`, to the line before.
    source = script.replace("\n\\", "\n \\").encode("utf-8", "replace")
    if len(source) > MAX_SCRIPT_BYTES:
        raise TooBigError(f"the command is over the limit of {MAX_SCRIPT_BYTES // 2**10} KB")
    root: Node = _parser.parse(source).root_node
    return root


def text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _lift_heredocs(script: str, heredocs: list[Heredoc]) -> str:
    """Replace each here-document by a redirect from a made-up file.

    The grammar fails on everyday forms, such as `python - <<EOF 2>&1 | tail` and two on a line.
    """
    import re

    lines = script.split("\n")
    last_seen = {line.strip(): number for number, line in enumerate(lines)}
    kept, at = [], 0

    def lift(match: re.Match[str]) -> str:
        nonlocal at
        end = match[2] or match[3] or match[5]
        if last_seen.get(end, -1) < at:
            return match[0]
        start, margin = at, "\t" if match[1] else ""
        while at < last_seen[end] and lines[at].lstrip(margin).rstrip("\r") != end:
            at += 1
        body = "".join(line.lstrip(margin) + "\n" for line in lines[start:at])
        heredocs.append(Heredoc(body, expands=bool(match[5]) and not match[4]))
        at += 1
        return f"<{HEREDOC_PATH}{len(heredocs) - 1}"

    while at < len(lines):
        start, at = at, at + 1
        while lines[at - 1].endswith("\\") and at < len(lines):
            at += 1
        line = "\n".join(lines[start:at])
        kept.append(re.sub(HEREDOC, lift, line) if "<<" in line else line)
    return "\n".join(kept)


def flatten(node: Node) -> list[ListItem]:
    """A list or pipeline laid flat. The grammar hangs a last command's redirects on the whole list."""
    flat: list[ListItem] = []
    pending, operator = [node], ""
    while pending:
        part = pending.pop()
        if part.type in ("list", "pipeline", "redirected_statement"):
            if part.type == "redirected_statement" and part.child_by_field_name("body") is None:
                flat.append(ListItem(None, operator))
            pending += reversed(part.children)
        elif part.type in OPERATORS:
            operator = part.type
        elif part.type.endswith("_redirect"):
            if not flat:
                flat.append(ListItem(None))
            flat[-1].redirects.append(part)
        elif part.is_named and part.type != "comment":
            flat.append(ListItem(part, operator))
    return flat


def words(nodes: list[Node]) -> list[list[Node]]:
    """The nodes grouped into words. The grammar splits some, such as `$a/$b.py`, in two."""
    grouped: list[list[Node]] = []
    for node in nodes:
        if grouped and grouped[-1][-1].end_byte == node.start_byte:
            grouped[-1].append(node)
        else:
            grouped.append([node])
    return grouped
