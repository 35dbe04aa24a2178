"""The shape of a target's inputs, from its examples and its golden."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.comparison.matchers import is_number
from goldguard.golden.generation.checker import InputChecker, Trial
from goldguard.golden.generation.hints import Hints
from goldguard.golden.generation.lists import List, Tuple
from goldguard.golden.generation.mappings import Map, Struct
from goldguard.golden.generation.numbers import Decimal, Integer
from goldguard.golden.generation.shape import BOOLEAN, NULL, Either, Shape, either
from goldguard.golden.generation.texts import Text
from goldguard.golden.model.records import has_value

# The keys and indexes that lead to a place; None stands for any.
Path = tuple[str | int | None, ...]
# The enclosing structs, by the identity of each example object that they were made from.
_Enclosing = dict[int, Struct]
_Change = Callable[[list[Any]], list[Any]]
_LONGEST_TUPLE = 8


def plain_values() -> Shape:
    return Either([Integer(), Text(), BOOLEAN, Decimal(), List(Integer()), NULL])


def open_list(least: int = 0, most: int = 100_000, unique: bool = False) -> Shape:
    """Lists whose items are unknown. Each keeps to one kind, and the golden rejects the wrong ones."""
    items = [Integer(), Text(), List(Integer()), Tuple([Integer(), Integer()]), Decimal()]
    return Either([List(item, least, most, unique) for item in items])


def open_map() -> Shape:
    return Either([Map(Text(), item) for item in (Integer(), Text(), List(Text()))])


@dataclass
class Inference:
    """The guess of a shape from example values."""

    hints: Hints
    spread: bool
    # Whether the lists at a place, which have this length in every example, can have no other.
    is_fixed: Callable[[Path, int], bool]

    def shape(self, values: Sequence[Any], path: Path = (), enclosing: _Enclosing | None = None) -> Shape:
        enclosing = enclosing or {}
        kinds = set(map(type, values))
        options: list[Shape] = [NULL] if None in values else []
        options += [BOOLEAN] if bool in kinds else []
        options += [Decimal()] if float in kinds else [Integer()] if int in kinds else []
        options += [Text()] if str in kinds else []
        if list in kinds:
            options.append(self._array([value for value in values if type(value) is list], path, enclosing))
        if dict in kinds:
            options.append(self._object([value for value in values if type(value) is dict], path, enclosing))
        for option in options:
            _widen(option, values)
        return either(options)

    def _array(self, lists: list[list[Json]], path: Path, enclosing: _Enclosing) -> Shape:
        sizes = sorted(set(map(len, lists)))
        if (self.spread and not path) or (len(sizes) == 1 and sizes[0] > 1 and self.is_fixed(path, sizes[0])):
            columns = [
                self.shape([row[at] for row in lists if at < len(row)], (*path, at), enclosing)
                for at in range(sizes[-1])
            ]
            return either([Tuple(columns[:size]) for size in sizes])
        items = [item for row in lists for item in row]
        if not items:
            return self._open_list()
        plain = [item for item in _flattened(items) if not isinstance(item, list)]
        if {isinstance(item, list) for item in items if item is not None} == {True, False}:
            nested = Either([self.shape(plain, (*path, None), enclosing)])
            nested.options.append(List(nested))
            return nested.options[-1]
        return List(self.shape(items, (*path, None), enclosing))

    def _open_list(self) -> Shape:
        structs = [
            List(Struct({key: Either([Integer(), Text()]) for key in sorted(keys)}))
            for keys in self.hints.keys_read.values()
        ]
        return Either([open_list(), *structs])

    def _object(self, objects: list[dict[str, Json]], path: Path, enclosing: _Enclosing) -> Shape:
        keys = list(dict.fromkeys(key for item in objects for key in item))
        items = [item for mapping in objects for item in mapping.values()]
        if not keys:
            return open_map()
        if (outer := enclosing.get(id(objects[0]))) and all(
            enclosing.get(id(item)) is outer for item in objects
        ):
            return outer
        if not self._is_struct(objects, keys, path):
            is_numbered = all(key.isascii() and key.isdigit() and str(int(key)) == key for key in keys)
            return Map(Integer(0) if is_numbered else Text(), self.shape(items, (*path, None), enclosing))
        objects = _with_descendants(objects, set(keys))
        optional = [key for key in keys if any(key not in item for item in objects)]
        struct = Struct(dict.fromkeys(keys, NULL), optional)
        enclosing = enclosing | dict.fromkeys(map(id, objects), struct)
        for key in keys:
            present = [item[key] for item in objects if key in item]
            struct.fields[key] = self.shape(present, (*path, key), enclosing)
        links = [
            shape for shape in struct.fields.values() if isinstance(shape, Either) and struct in shape.options
        ]
        # In a small example tree, one side is often empty throughout.
        struct.fields |= {key: links[0] for key, shape in struct.fields.items() if shape is NULL and links}
        self._add_defaults(struct)
        return struct

    def _is_struct(self, objects: list[dict[str, Json]], keys: list[str], path: Path) -> bool:
        kinds = {
            float if type(item) is int else type(item) for mapping in objects for item in mapping.values()
        }
        if self.spread and not path:
            return True
        if self.hints.names:
            # A golden names the fields that it reads.
            read = set().union(*self.hints.keys_read.values())
            always = [key for key in keys if all(key in item for item in objects)]
            if read.intersection(keys) or (always and self.hints.names.issuperset(keys)):
                return True
            return len(kinds - {type(None)}) > 1 and bool(always)
        return any(all(key in item for item in objects) for key in keys)

    def _add_defaults(self, struct: Struct) -> None:
        """Make each field optional that the golden reads with a default, whatever the examples show."""
        for owner, defaults in self.hints.defaults.items():
            if self.hints.keys_read[owner].isdisjoint(struct.fields):
                continue
            for key, default in defaults.items():
                if default is not None:
                    struct.fields.setdefault(key, self.shape([default]))
                    struct.optional.add(key)


def _widen(shape: Shape, values: Sequence[Any]) -> None:
    """Let the shape hold examples past the usual bounds, though nothing is drawn out there."""
    if isinstance(shape, Integer):
        numbers = filter(is_number, values)
        shape.samples += [number for number in numbers if not shape.least <= number <= shape.most]


def _flattened(items: list[Any]) -> list[Any]:
    return [leaf for item in items for leaf in (_flattened(item) if isinstance(item, list) else [item])]


def _with_descendants(objects: list[Any], keys: set[str]) -> list[dict[str, Json]]:
    """The objects and the like ones inside them, since all nodes of a tree are examples of one struct."""
    found = list(objects)
    for node in found:
        found += [
            item for item in _flattened(list(node.values())) if type(item) is dict and item.keys() == keys
        ]
    return found


def has_fixed_length(checker: InputChecker, examples: Sequence[Trial], path: Path, size: int) -> bool:
    """True for a tuple: the golden refuses fewer items, and refuses or ignores more."""
    if size > _LONGEST_TUPLE:
        return False
    shorter: list[_Change] = [lambda _: []]
    shorter += [] if None in path else [lambda items: items[:-1], lambda items: items[1:]]
    longer: list[_Change] = [lambda items: items * 2, lambda items: [*items, items[0]]]
    longer += [lambda items: [*items, _far(items[-1], 1)], lambda items: [*items, _far(items[-1], -1)]]
    # Parallel lists may only change their length together.
    places = dict.fromkeys([path, (*path[:-1], None) if path else path])
    tries = [
        (example, change in longer, _resized(example.value, place, size, change))
        for example in examples[:3]
        for place in places
        for change in shorter + longer
    ]
    trials = checker.try_all(value for example, _, value in tries if value != example.value)
    for example, is_longer, value in tries:
        for trial in (trial for trial in trials if trial.value == value and has_value(trial.answer)):
            if not is_longer or trial.answer["value"] != example.answer.get("value"):
                return False
    return True


def _far(item: Any, way: int) -> Any:
    if type(item) in (int, float):
        return item + 99 * way
    return item * 3 if isinstance(item, str) and way > 0 else item


def _resized(value: Json, path: Path, size: int, change: _Change) -> Json:
    if not path:
        return change(value) if isinstance(value, list) and len(value) == size else value

    def inner(step: str | int, item: Json) -> Json:
        return _resized(item, path[1:], size, change) if path[0] in (None, step) else item

    if isinstance(value, dict):
        return {key: inner(key, item) for key, item in value.items()}
    return [inner(at, item) for at, item in enumerate(value)] if isinstance(value, list) else value
