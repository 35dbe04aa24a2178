"""Holding an authored scenario to the model, which also gives its steps in the model's own names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

from goldguard.golden.modelling.instance import Answer, Instance
from goldguard.golden.steps.actions import Step, action_of, expected_of, with_text_values
from goldguard.golden.steps.agreement import Agreement, Known
from goldguard.golden.steps.names import filled, names_in, text_of

_MOST_READINGS = 32


def held_to_model(instance: Instance, steps: list[Step], agreement: Agreement) -> dict[str, Any]:
    """The `disagreement`, or else the `steps` that the model answered, each with what its names are to it."""
    known = Known({}, {})
    answered: list[dict[str, Any]] = []
    unanswered: list[int] = []
    for at, step in enumerate(steps, 1):
        tries = _tries(instance, step, known)
        first = None
        for action, answer in tries:
            first = first or answer
            if agreed := agreement.of_steps(expected_of(step), answer.expected, known):
                instance.keep(action, answer)
                known = agreed
                seen = {"action": action, "answer": answer.expected, "changes": answer.changes}
                answered.append({"at": at - 1, "names": known.authored, **seen})
                break
        else:
            if first:
                return {"disagreement": {"step": at, "answer": first.expected}, "unanswered": unanswered}
            unanswered.append(at)
    return {"steps": answered, "unanswered": unanswered}


def _tries(instance: Instance, step: Step, known: Known) -> Iterator[tuple[Step, Answer]]:
    action = action_of(step)
    if all(name in known.authored for name in names_in(action)):
        for reading in islice(_readings(filled(action, known.authored), known.constants), _MOST_READINGS):
            answer = instance.attempt(reading := with_text_values(reading))
            if not answer.rejection:
                yield reading, answer


def _readings(value: Any, constants: dict[str, Any], key: str = "") -> Iterator[Any]:
    """The action as the model may have to see it, where a scenario says `1` and the model says `$task1`."""
    if not constants:
        yield value
    elif key == "request":
        for pieces in product(*(_spellings(piece, constants)[::-1] for piece in re.split("([/?&=])", value))):
            yield "".join(pieces)
    elif isinstance(value, (list, dict)):
        keys = list(value) if isinstance(value, dict) else [""] * len(value)
        items = value.values() if isinstance(value, dict) else value
        choices = [
            list(islice(_readings(item, constants, key), _MOST_READINGS)) for key, item in zip(keys, items)
        ]
        for chosen in product(*choices):
            yield dict(zip(keys, chosen)) if isinstance(value, dict) else list(chosen)
    else:
        yield from _spellings(value, constants)


def _spellings(value: Any, constants: dict[str, Any]) -> list[Any]:
    return [
        value,
        *(f"${name}" for name, constant in constants.items() if text_of(constant) == text_of(value)),
    ]
