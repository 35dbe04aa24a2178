"""Playing steps on a new model, after some were left out or changed. Its names then come out differently."""

from __future__ import annotations

from goldguard.golden.modelling.instance import Answer, Instance
from goldguard.golden.steps.actions import Step, action_of
from goldguard.golden.steps.names import NAME, filled, kind_of, names_in


class Script:
    """The steps that a model has kept, each with its answer. `names` are those that it has given out."""

    def __init__(self, instance: Instance):
        self.instance = instance
        self.steps: list[Step] = []
        self.names: dict[str, None] = {}

    def new_names(self, answer: Answer) -> list[str]:
        if all(name in self.names for name in NAME.findall(answer.text)):
            return []
        return [name for name in names_in(answer.expected) if name not in self.names]

    def add(self, action: Step, answer: Answer, operation: str, stand_ins: list[str]) -> list[str]:
        """Keep the step, and return the names that it makes."""
        self.instance.keep(action, answer)
        makes = self.new_names(answer)
        self.names.update(dict.fromkeys(makes))
        made = {"operation": operation, "changes": answer.changes, "makes": makes, "stand_ins": stand_ins}
        self.steps.append({**action, **answer.expected, "made": made})
        return makes

    def renamed(self, step: Step, renames: dict[str, str]) -> Step | None:
        """The step's action in this script's names; None if one of them has no counterpart here."""
        action = action_of(step)
        return filled(action, renames) if all(name in renames for name in names_in(action)) else None


def counterparts(old: list[str], new: list[str]) -> dict[str, str]:
    """For each name that a step made before, the one that it makes now."""
    found, left = {}, list(new)
    for name in old:
        if same := next((other for other in left if kind_of(other) == kind_of(name)), None):
            left.remove(same)
            found[name] = f"${same}"
    return found


def replayed(instance: Instance, steps: list[Step]) -> list[Step]:
    """The steps that the model still answers, with those answers."""
    script = Script(instance)
    renames: dict[str, str] = {}
    for step in steps:
        action, made = script.renamed(step, renames), step["made"]
        if action is not None and not (answer := script.instance.attempt(action)).rejection:
            makes = script.add(action, answer, made["operation"], made["stand_ins"])
            renames.update(counterparts(made["makes"], makes))
    return script.steps
