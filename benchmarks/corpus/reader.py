"""Reads a corpus file. An entry is `=== name`, its examples, the function `f`, a correct twin, and bugs.

A bug is `old => new`: one replacement in `f`. Entries may define `valid`, as a golden would.
"""

import ast
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Entry:
    name: str
    examples: list[Any]
    source: str
    twin: str
    bugs: dict[str, str]

    @property
    def spread(self) -> bool:
        definitions = (node for node in ast.parse(self.source).body if isinstance(node, ast.FunctionDef))
        return len(next(node for node in definitions if node.name == "f").args.args) > 1

    @property
    def golden(self) -> str:
        return f"{self.source}\n\ndef execute(x):\n    return f({'*' * self.spread}x)\n"

    def compiled(self, source: str) -> Callable[[Any], Any]:
        names: dict[str, Any] = {}
        exec(source, names)
        return (lambda given: names["f"](*given)) if self.spread else names["f"]


def read_corpus(name: str) -> list[Entry]:
    text = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8")
    return [_entry(block) for block in f"\n{text}".split("\n=== ")[1:]]


def _entry(block: str) -> Entry:
    name, examples, rest = block.split("\n", 2)
    source, twin, changes = rest.split("\n---\n")
    bugs = {}
    for change in changes.strip("\n").split("\n"):
        old, _, new = change.partition(" =>")
        if old not in source:
            raise ValueError(f"{name} has no '{old}'")
        bugs[change] = source.replace(old, new.removeprefix(" "), 1)
    return Entry(name, json.loads(f"[{examples}]"), source, twin, bugs)
