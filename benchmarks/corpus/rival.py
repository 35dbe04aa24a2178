"""Hypothesis on the same footing: types inferred from the same examples, and integers within 32 bits."""

from collections.abc import Sequence
from typing import Any

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st


def hypothesis_inputs(examples: Sequence[Any], spread: bool, count: int, chosen_seed: int) -> list[Any]:
    drawn: list[Any] = []

    @seed(chosen_seed)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(_row(examples) if spread else _strategy(examples))
    def collect(value: Any) -> None:
        drawn.append(value)

    collect()
    return drawn


def _row(rows: Sequence[Any]) -> st.SearchStrategy[Any]:
    return st.tuples(*map(_strategy, zip(*rows, strict=False))).map(list)


def _strategy(values: Sequence[Any]) -> st.SearchStrategy[Any]:
    plain: dict[type, st.SearchStrategy[Any]] = {
        type(None): st.none(),
        bool: st.booleans(),
        int: st.integers(-(2**31), 2**31 - 1),
        float: st.floats(-1e9, 1e9),
        str: st.text(),
    }
    options = [strategy for kind, strategy in plain.items() if kind in map(type, values)]
    if lists := [value for value in values if isinstance(value, list)]:
        is_row = len(lists) > 2 and len(set(map(len, lists))) == 1
        options.append(
            _row(lists) if is_row else st.lists(_strategy([item for row in lists for item in row]))
        )
    if objects := [value for value in values if isinstance(value, dict)]:
        if all(item.keys() == objects[0].keys() for item in objects):
            options.append(
                st.fixed_dictionaries({key: _strategy([item[key] for item in objects]) for key in objects[0]})
            )
        else:
            options.append(
                st.dictionaries(st.text(), _strategy([inner for item in objects for inner in item.values()]))
            )
    return st.one_of(options or [plain[int]])
