"""The paths that a runner's configuration spells: the files that it loads, and its aliases."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product

from tree_sitter import Node

from goldguard.core.graphs import reachable
from goldguard.guard.languages.javascript.syntax import key_of, string_in
from goldguard.guard.source.trees import children, descendants, field_text, text_of

LOADED_KEY = re.compile(
    r"setupFiles\w*|global(?:Setup|Teardown)|(?:test)?(?:[eE]nvironment|[rR]unner)|transform|resolver|preset"
    r"|projects|snapshotSerializers"
)
_NAMES = ("identifier", "shorthand_property_identifier")
_CONTAINERS = ("array", "object", "spread_element", "as_expression", "satisfies_expression")
_MOST_TEXTS, _DEEPEST = 64, 50


class ConfigPaths:
    """What a configuration and the modules that it imports may mean, read without running them."""

    def __init__(self, trees: Iterable[Node]):
        self._variables: dict[str, list[Node]] = defaultdict(list)
        self._members: dict[str, list[Node]] = defaultdict(list)
        self._known: dict[Node, set[str]] = {}
        for node in (node for tree in trees for node in descendants(tree)):
            if node.type == "variable_declarator":
                self._variables[field_text(node, "name")] += children(node)[1:]
            elif node.type == "pair":
                self._members[key_of(node)] += children(node)[1:]
            elif node.type == "shorthand_property_identifier":
                self._members[text_of(node)].append(node)

    def loaded(self) -> set[str]:
        """The paths of the setup files and their like, from the folder of the configuration."""
        values = [
            value for key in filter(LOADED_KEY.fullmatch, self._members) for value in self._members[key]
        ]
        # A project that is written in place has such keys of its own, and its aliases name production code.
        projects = self._members.get("projects", [])
        values = [value for value in values if value not in projects]
        values += [item for item in self._contents(projects) if item.type in ("string", "template_string")]
        roots = self._texts_of([*self._members.get("root", []), *self._members.get("rootDir", [])])
        return {f"{root}/{text}" for text in self._texts_of(values) for root in {".", *roots}}

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Pairs of a regular expression for an import, and the path that replaces what it matches."""
        for key in ("alias", "moduleNameMapper"):
            for table in self._contents(self._members.get(key, [])):
                pairs = {key_of(pair): children(pair)[-1] for pair in children(table) if pair.type == "pair"}
                if "find" in pairs and "replacement" in pairs:
                    find = pairs["find"]
                    patterns = {
                        field_text(find, "pattern") or _prefix(string_in(find) or ""): pairs["replacement"]
                    }
                elif key == "alias":
                    patterns = {_prefix(name): value for name, value in pairs.items()}
                else:
                    patterns = {
                        f"^.*?(?:{name}).*".replace("\\\\", "\\"): value for name, value in pairs.items()
                    }
                yield from (
                    (pattern, text) for pattern, value in patterns.items() for text in self._texts(value)
                )

    def _contents(self, values: list[Node]) -> set[Node]:
        """The values with what lies in them, through lists, spreads and variables."""
        return reachable(
            values, lambda node: children(node) if node.type in _CONTAINERS else self._definitions(node)
        )

    def _definitions(self, node: Node) -> list[Node]:
        if node.type == "member_expression":
            return self._members.get(field_text(node, "property"), [])
        return self._variables.get(text_of(node), []) if node.type in _NAMES else []

    def _texts_of(self, nodes: Iterable[Node], depth: int = 0) -> set[str]:
        return {text for node in nodes for text in self._texts(node, depth)}

    def _texts(self, node: Node, depth: int = 0) -> set[str]:
        """Every text that the value may be, or hold."""
        if node not in self._known and depth < _DEEPEST:
            self._known[node] = set()  # For a variable that is defined by itself.
            self._known[node] = self._evaluated(node, depth + 1)
        return self._known.get(node, set())

    def _evaluated(self, node: Node, depth: int) -> set[str]:
        if node.type in ("string", "string_fragment"):
            return {(string_in(node) or text_of(node)).replace("<rootDir>", ".")}
        if node.type == "template_string" or field_text(node, "operator") == "+":
            return self._joined("", children(node), depth)
        if re.fullmatch(r"(?:\w+\.)?(?:resolve|join)", field_text(node, "function")):
            return self._joined("/", children(node.child_by_field_name("arguments")), depth)
        return self._texts_of([*self._definitions(node), *children(node)], depth)

    def _joined(self, separator: str, parts: list[Node], depth: int) -> set[str]:
        """The parts in a row. An unknown first one is taken for the configuration's folder."""
        choices = [sorted(self._texts(part, depth)) or ["*" if at else "."] for at, part in enumerate(parts)]
        return {separator.join(chosen) for chosen in islice(product(*choices), _MOST_TEXTS)}


def _prefix(alias: str) -> str:
    return f"^{re.escape(alias.removesuffix('/'))}(?=/|$)"
