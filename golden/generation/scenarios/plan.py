"""The plan of a search: the operations that the authored steps show, and the values to draw for them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from goldguard.golden.generation.hints import Hints
from goldguard.golden.generation.leaves import leaves_of
from goldguard.golden.generation.scenarios.examples import Example, Examples
from goldguard.golden.generation.scenarios.forms import Forms
from goldguard.golden.generation.scenarios.pools import pools_for
from goldguard.golden.steps.actions import SERVICE, Step
from goldguard.golden.steps.names import kind_of, names_in, text_of


def by_operation(examples: Examples) -> dict[str, list[Example]]:
    found = defaultdict(list)
    for example in examples.all:
        found[example.operation].append(example)
    return found


def plan_for(examples: Examples, kind: str, hints: Hints, seed: int) -> dict[str, Any]:
    operations = by_operation(examples)
    forms = Forms(kind, operations)
    stand_ins = {
        text_of(value) for leaf in forms.leaves if leaf.form["stands_in"] for value, _ in leaf.constants
    }
    scenarios = defaultdict(list)
    for example in examples.all:
        scenarios[example.scenario].append(_replayable(example, stand_ins))
    return {
        "pools": pools_for(forms.open_leaves, kind, hints, seed),
        "operations": [
            {"name": name, "form": forms.of[name], **dict(_traits(some, kind, examples))}
            for name, some in operations.items()
        ],
        "authored": list(scenarios.values()),
        "sources": examples.sources,
    }


def _traits(some: list[Example], kind: str, examples: Examples) -> Iterator[tuple[str, Any]]:
    first, accepted = some[0], [example for example in some if example.is_accepted]
    is_quiet = bool(accepted) and not any(example.changes for example in some)
    given = [source[0] for source in examples.sources if source[1] == first.operation]
    yield "layout", first.layout
    yield "is_accepted", bool(accepted)
    yield "reads", is_quiet or (kind == SERVICE and first.layout[0] in ("GET", "HEAD"))
    yield "makes", sorted({*given, *(kind_of(name) for example in some for name in example.makes)})
    yield "needs", [sorted(set(map(kind_of, names_in(example.parts)))) for example in accepted or some]


def _replayable(example: Example, stand_ins: set[str]) -> Step:
    own = [text for text in map(text_of, leaves_of(example.parts)) if text in stand_ins]
    return example.action | {
        "made": {"operation": example.operation, "makes": example.makes, "stand_ins": own}
    }
