"""The form of an operation: what its examples have at each place, as JSON for the worker to draw from.

A form has `fields`, a `row` of fixed places, `items` of one form, or is `either` of some. Any other is a
leaf, with the `templates` that hold names, the `constants` of its examples, and perhaps a `pool` of values.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from goldguard.core.values import canonical
from goldguard.golden.generation.scenarios.examples import Example
from goldguard.golden.steps.actions import OBJECT, SERVICE
from goldguard.golden.steps.layouts import VALUE
from goldguard.golden.steps.names import filled, kind_of, names_in

Form = dict[str, Any]

_ID = re.compile(r"(?i:(?:.*[_-])?(?:ids?|uuid|token))|.*[a-z]Ids?")
# Another value there is about HTTP, and not about the feature.
_PROTOCOL_HEADER = re.compile(
    r"authorization|content-.*|accept.*|cookie|host|if-.*|range|origin|referer|user-agent"
)


class Sample(NamedTuple):
    """A value of an example, and whether the model accepted that example."""

    value: Any
    is_accepted: bool


@dataclass
class Leaf:
    """A place for one value. Those with one `key` are about the same thing."""

    key: str
    section: str  # The part of the action that it is in.
    samples: list[Sample]
    is_in_path: bool
    form: Form = field(default_factory=dict)

    @property
    def constants(self) -> list[Sample]:
        return [sample for sample in self.samples if not names_in(sample.value)]

    @property
    def accepted(self) -> list[Any]:
        return [value for value, is_accepted in self.constants if is_accepted]


class Forms:
    """The form of each operation, with its leaves. At the `open_leaves`, a value may be made up."""

    def __init__(self, kind: str, by_operation: dict[str, list[Example]]):
        self._kind = kind
        self.leaves: list[Leaf] = []
        self.of = {name: self._of_operation(examples) for name, examples in by_operation.items()}
        named = {leaf.key for leaf in self.leaves if len(leaf.constants) < len(leaf.samples)}
        taken = {leaf.key for leaf in self.leaves if leaf.accepted}
        self.open_leaves: list[Leaf] = []
        for leaf in self.leaves:
            # What stands for "no such thing" must not turn into the id of one.
            is_id = (
                leaf.key in named or leaf.key not in taken or (bool(named) and bool(_ID.fullmatch(leaf.key)))
            )
            leaf.form |= _leaf_form(leaf, self._constants(leaf), is_id)
            if not (is_id or leaf.is_in_path or _is_fixed(leaf)):
                self.open_leaves.append(leaf)

    def _constants(self, leaf: Leaf) -> list[Sample]:
        """A key that one path has may go where another has one, as from PUT to DELETE."""
        if not (leaf.is_in_path and leaf.accepted):
            return leaf.constants
        return [sample for other in self.leaves if other.key == leaf.key for sample in other.constants]

    def _of_operation(self, examples: list[Example]) -> Form:
        layout, name = examples[0].layout, examples[0].operation
        places = [at for at, word in enumerate(layout) if word == VALUE]
        is_path = self._kind == SERVICE
        keys = [f"/{'/'.join(layout[1:at])}/" if is_path else f"{name} {at}" for at in places]

        def section(key: str, samples: list[Sample]) -> Form:
            if key == "words":
                return self._row(samples, keys, key, is_path)
            if key == "input" and self._kind == OBJECT:
                longest = max(len(sample.value) for sample in samples)
                return self._row(samples, [f"{name} {at}" for at in range(longest)], key)
            return self._form(samples, f"{name} {key}", key)

        return _fields([Sample(example.parts, example.is_accepted) for example in examples], section)

    def _row(self, samples: list[Sample], keys: list[str], section: str, is_in_path: bool = False) -> Form:
        columns = (
            [Sample(row[at], taken) for row, taken in samples if at < len(row)] for at in range(len(keys))
        )
        row = [
            self._form(column, key, section, is_in_path) for column, key in zip(columns, keys, strict=True)
        ]
        return {"row": row, "sizes": [len(sample.value) for sample in samples]}

    def _form(self, samples: list[Sample], key: str, section: str, is_in_path: bool = False) -> Form:
        mappings, lists = (
            [each for each in samples if isinstance(each.value, kind)] for kind in (dict, list)
        )
        plain = [each for each in samples if not isinstance(each.value, dict | list)]
        options = []
        if mappings:
            options.append(
                (
                    _fields(mappings, lambda name, some: self._form(some, _key(name, section), section)),
                    mappings,
                )
            )
        if lists:
            options.append((self._list(lists, key, section), lists))
        if plain:
            self.leaves.append(Leaf(key, section, plain, is_in_path))
            options.append((self.leaves[-1].form, plain))
        if len(options) == 1:
            return options[0][0]
        return {
            "either": [form for form, _ in options],
            "weights": [sum(_weights(some)) for _, some in options],
        }

    def _list(self, samples: list[Sample], key: str, section: str) -> Form:
        sizes = [len(sample.value) for sample in samples]
        is_mixed = any(len({type(item) for item in sample.value} - {type(None)}) > 1 for sample in samples)
        if is_mixed or not any(sizes):
            return self._row(samples, [f"{key} {at}" for at in range(max(sizes))], section)
        items = [Sample(item, is_accepted) for row, is_accepted in samples for item in row]
        return {"items": self._form(items, key, section), "sizes": sizes}


def _key(name: str, section: str) -> str:
    return name.lower() if section == "headers" else name.strip("-=< ") if section == "options" else name


def _fields(samples: list[Sample], form_of: Any) -> Form:
    keys = list(dict.fromkeys(key for sample in samples for key in sample.value))
    accepted = [sample.value for sample in samples if sample.is_accepted]

    def share(key: str) -> float:
        if all(key in sample.value for sample in samples):
            return 1
        having = sum(key in value for value in accepted)
        return 0.95 if accepted and having == len(accepted) else 0.5 if having else 0.1

    return {
        "fields": {
            key: form_of(key, [Sample(value[key], taken) for value, taken in samples if key in value])
            for key in keys
        },
        "shares": {key: share(key) for key in keys},
        "key_sets": [list(sample.value) for sample in samples],
        "weights": _weights(samples),
    }


def _weights(samples: Sequence[Sample]) -> list[float]:
    return [1 if sample.is_accepted else 0.3 for sample in samples]


def _is_fixed(leaf: Leaf) -> bool:
    if leaf.section == "options":
        return any(value is True for value, _ in leaf.samples)
    return leaf.section == "headers" and bool(_PROTOCOL_HEADER.fullmatch(leaf.key))


def _leaf_form(leaf: Leaf, constants: list[Sample], is_id: bool) -> Form:
    templates = {}
    for value, _ in leaf.samples:
        if kinds := {name: kind_of(name) for name in names_in(value)}:
            template = filled(value, {name: f"${kind}" for name, kind in kinds.items()})
            templates[template] = (template, sorted(set(kinds.values())))
    values = list({canonical(value): value for value, _ in constants}.values())
    # An accepted constant among names, or a null among values, is a case of its own.
    is_common = bool(leaf.accepted) if templates else None in leaf.accepted
    return {
        "templates": list(templates.values()),
        "constants": values
        + 2 * [value for value in values if any(taken and one == value for one, taken in constants)],
        "constant_share": 0.3 if is_common else 0.05,
        "stands_in": is_id,
        "pool": None,
    }
