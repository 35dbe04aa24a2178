"""Shapes: tree-sitter trees without their layout, which can be compared. Import this late, like `trees`."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from goldguard.guard.source.trees import text_of


@dataclass(frozen=True)
class Shape:
    """A node with its `parts`, or a leaf with its `text`. `role` is the name of its field in its parent."""

    kind: str
    node: Node = field(compare=False)
    text: str = ""
    parts: tuple["Shape", ...] = ()
    role: str = ""


# A language's rule gives the shapes that stand for a node: none for layout, and None to keep it as it is.
Rule = Callable[[Node], Sequence[Shape] | None]


def shapes_of(node: Node, rule: Rule) -> Sequence[Shape]:
    if (special := rule(node)) is not None:
        return special
    if not node.children:
        return [Shape(node.type, node, text_of(node))]
    return [Shape(node.type, node, parts=parts_of(node, rule))]


def parts_of(node: Node, rule: Rule) -> tuple[Shape, ...]:
    return tuple(
        replace(shape, role=node.field_name_for_child(place) or "")
        for place, child in enumerate(node.children)
        for shape in shapes_of(child, rule)
    )


def inserted(old: Shape, new: Shape, lists: Collection[str]) -> list[Node] | None:
    """The nodes that `new` has gained in nodes of the kinds `lists`. None if anything else differs."""
    if old == new:
        return []
    if (old.kind, old.text, old.role) != (new.kind, new.text, new.role):
        return None
    found: list[Node] = []
    waiting = list(reversed(old.parts))
    for part in new.parts:
        if waiting and (inner := inserted(waiting[-1], part, lists)) is not None:
            found += inner
            waiting.pop()
        elif new.kind in lists:
            found.append(part.node)
        else:
            return None
    return None if waiting else found


def enclosing(node: Node) -> Iterator[Node]:
    """The nodes around this one, from the nearest outwards."""
    while node.parent:
        yield (node := node.parent)


def outside(top: Node, kinds: Collection[str]) -> Iterator[Node]:
    """The node and the named nodes in it, without those of these kinds and what they hold."""
    if top.type not in kinds:
        yield top
        for child in top.named_children:
            yield from outside(child, kinds)
