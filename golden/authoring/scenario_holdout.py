"""What a language model is told of a target's scenarios. Half are withheld, so that a table fails."""

from collections.abc import Iterator, Sequence

from goldguard.core.files import read_text
from goldguard.core.project import Feature
from goldguard.core.terminal import clipped
from goldguard.core.values import spelled
from goldguard.golden.authoring.holdout import shape
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.results.playback import describe_action, model_objection
from goldguard.golden.steps.actions import NOUNS, Step, action_of
from goldguard.golden.vectors.file import content_id

_MOST_SHOWN = 20
_LONGEST = 8000
_LONGEST_CONTRACT = 60_000


def shown_scenarios(scenarios: Sequence[Vector]) -> list[Vector]:
    ordered = sorted(scenarios, key=lambda scenario: content_id("", scenario["steps"]))
    return ordered[(len(ordered) + 1) // 2 :][:_MOST_SHOWN]


def describe_scenarios(feature: Feature, target: Target, scenarios: Sequence[Vector]) -> Iterator[str]:
    """The target, the form of every step, and some scenarios in full."""
    yield f"Target: {target.name}, which is {NOUNS[target.kind]}."
    for name in target.contracts:
        yield f"<contract>\n{read_text(feature.root / name)[:_LONGEST_CONTRACT]}\n</contract>"
    forms = dict.fromkeys(spelled(_form(step)) for scenario in scenarios for step in scenario["steps"])
    yield from (clipped(f"A step has this form: {form}", _LONGEST) for form in forms)
    yield from (
        clipped(f"A scenario: {spelled(one['steps'])}", _LONGEST) for one in shown_scenarios(scenarios)
    )


def _form(step: Step) -> Step:
    """The step with what says which operation it is, and with only the form of the rest."""
    return {
        key: value if key in ("request", "method", "args", "headers") else shape(value)
        for key, value in step.items()
    }


def scenario_problem(scenario: Vector, target: Target, outcome: Outcome) -> str:
    """Why a model is not good enough on this scenario. One that says nothing would agree with any."""
    if objection := model_objection(scenario, target, outcome):
        if not objection.step:
            return objection.finding.reason
        [turn] = objection.exchange
        return f"{scenario['id']}, at {turn['sent']}: expected {objection.expected}, got {turn['reply']}"
    for number in outcome.get("unanswered", ()):
        action = describe_action(action_of(scenario["steps"][number - 1]))
        return f"{scenario['id']}: it says nothing of {action}"
    return ""
