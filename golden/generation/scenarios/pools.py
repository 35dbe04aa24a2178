"""The pools of values for an operation's leaves. They are varied as generated inputs are."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from goldguard.golden.generation.hints import INT32, Hints, is_sendable
from goldguard.golden.generation.numbers import Decimal, Integer
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.scenarios.forms import Leaf
from goldguard.golden.generation.shape import Shape
from goldguard.golden.generation.text_edits import DATE, moved_date
from goldguard.golden.generation.texts import Text
from goldguard.golden.steps.actions import COMMAND

Pool = dict[str, Any]

_VARIED = 30
_AMOUNT = re.compile(r"-?[0-9]{1,9}\.[0-9]{1,6}")
_TYPES = {"text": ["str"], "integer": ["int"], "decimal": ["int", "float"], "choice": ["bool", "str"]}


def pools_for(leaves: list[Leaf], kind: str, hints: Hints, seed: int) -> list[Pool]:
    """A pool for each group of leaves that are about one thing. Each leaf's form gets its pool's number."""
    rng = RandomSource(seed, hints)
    pools: list[Pool] = []
    for group in _groups(leaves):
        usual = list(dict.fromkeys(value for leaf in group for value in leaf.accepted if value is not None))
        if not (kind_of_value := _type_of(usual)):
            continue
        usual = [value for value in usual if type(value).__name__ in _TYPES[kind_of_value]]
        refused = [
            value for leaf in group for value, _ in leaf.constants if type(value) in set(map(type, usual))
        ]
        is_argument = kind == COMMAND and any(leaf.section in ("words", "options") for leaf in group)
        pool = {"type": kind_of_value, "usual": usual, "words": [], "near": [], "odd": []}
        if kind_of_value == "choice":
            pool["usual"] = [True, False] if isinstance(usual[0], bool) else ["true", "false"]
        elif kind_of_value == "text":
            pool |= _texts(usual, refused, _text_rule(group, is_argument), rng)
        else:
            # To most programs, an argument that starts with a dash is an option.
            least = 0 if is_argument and min(refused) >= 0 else -INT32
            pool |= _numbers(usual, refused, least, kind_of_value == "decimal", rng)
        for leaf in group:
            leaf.form |= {"pool": len(pools), "types": _TYPES[kind_of_value]}
        pools.append(pool)
    return pools


def _type_of(values: list[Any]) -> str:
    types = set(map(type, values))
    if types == {bool} or (values and set(values) <= {"true", "false"}):
        return "choice"
    return "text" if str in types else "decimal" if float in types else "integer" if int in types else ""


def _groups(leaves: list[Leaf]) -> list[list[Leaf]]:
    groups: list[list[Leaf]] = []
    for leaf in leaves:
        joined = [group for group in groups if any(_are_alike(leaf, other) for other in group)]
        groups = [group for group in groups if not any(group is other for other in joined)]
        groups.append([*(other for group in joined for other in group), leaf])
    return groups


def _are_alike(one: Leaf, other: Leaf) -> bool:
    """True for the same key, or for texts of which one is found in the other, as a search term is."""
    types = {_type_of([value for value in leaf.accepted if value is not None]) for leaf in (one, other)} - {
        ""
    }
    if one.key == other.key:
        return len(types) < 2 or types == {"integer", "decimal"}
    ones, others = (
        {text.lower() for text in leaf.accepted if isinstance(text, str) and text} for leaf in (one, other)
    )
    if types != {"text"} or not ones.isdisjoint(others):
        return types == {"text"}
    terms = [(ones, others)] * (one.section != "input") + [(others, ones)] * (other.section != "input")
    return any(len(term) > 2 and term in text for some, texts in terms for term in some for text in texts)


def _text_rule(group: list[Leaf], is_argument: bool) -> Callable[[str], bool]:
    is_header = any(leaf.section == "headers" for leaf in group)

    def can_be_sent(text: str) -> bool:
        if is_header and not (text and text.isascii() and text.isprintable() and text == text.strip()):
            return False
        return is_sendable(text) and "$" not in text and not (is_argument and text.startswith("-"))

    return can_be_sent


def _texts(
    usual: list[str], refused: list[str], can_be_sent: Callable[[str], bool], rng: RandomSource
) -> Pool:
    near, odd = _varied(Text(), usual, rng)
    words = [text for text in usual if text in rng.hints.names]
    if all(map(DATE.fullmatch, usual)):
        near += [moved_date(rng.pick(usual), rng) for _ in range(3 * _VARIED)]
    elif all(map(_AMOUNT.fullmatch, usual)):
        near = [_amount_like(rng.pick(usual), rng) for _ in range(5 * _VARIED)]
    elif words:
        near += [text for text in rng.hints.texts if text.isidentifier()]
    else:
        # Plain new values, for where each must differ, and pieces, for where one is searched.
        near += [text for one in usual[:4] for letter in "abmz" for text in (letter + one, one + letter)] * 2
        near += [text for one in usual[:4] if len(one) > 2 for text in (one[1:], one[:-1], one[:2])]
    plain = [text for text in near if can_be_sent(text)]
    return {"near": plain or usual, "odd": [*filter(can_be_sent, odd), *refused], "words": words}


def _amount_like(text: str, rng: RandomSource) -> str:
    """Another amount with as many decimals, as money is often sent."""
    decimals = len(text.partition(".")[2])
    return f"{rng.random() * rng.pick((1, float(text), 2 * float(text))):.{decimals}f}"


def _numbers(
    usual: list[float], refused: list[float], least: int, is_decimal: bool, rng: RandomSource
) -> Pool:
    decimals = max(len(repr(float(number)).partition(".")[2]) for number in usual) if is_decimal else 0
    near, odd = _varied(Decimal(least) if is_decimal else Integer(least), usual, rng)
    near += [number + step for number in rng.hints.numbers if abs(number) < 10**5 for step in (-1, 0, 1)]
    odd = [round(number, decimals) for number in odd]
    return {
        "near": near,
        "odd": odd + refused,
        "least": least,
        "most": max(INT32 - 1, *usual),
        "decimals": decimals,
    }


def _varied(shape: Shape, examples: list[Any], rng: RandomSource) -> tuple[list[Any], list[Any]]:
    """Values like the examples, and values at the extremes."""
    known = list(filter(shape.holds, examples)) or [shape.fresh(rng, 1)]
    for example in known:
        shape.learn(example)
    near: list[Any] = []
    for _ in range(_VARIED):
        rng.begin()
        near.append(shape.vary(rng.pick(known), rng, 1))
    edges: Iterable[Any] = shape.edges(known[0], rng)
    return near, list(islice(edges, _VARIED))
