"""What a target's own vectors leave open, a generated one leaves open too: an order, a random id."""

from collections.abc import Sequence
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.comparison.matchers import escaped, has_matcher, matcher_in
from goldguard.golden.comparison.printed import bare_text
from goldguard.golden.model.records import Outcome, Vector


class InheritedMatchers:
    """The matchers and the tolerance of a target's examples. `answers` are the golden's to those."""

    def __init__(self, examples: Sequence[Vector], answers: Sequence[Outcome]):
        self.outputs = [example["output"] for example in examples if "output" in example]
        self.is_loose = any(map(has_matcher, self.outputs))
        tolerances = [example.get("tolerance") for example in examples if "output" in example]
        is_shared = tolerances and all(each == tolerances[0] for each in tolerances)
        self.tolerance = tolerances[0] if is_shared else None
        self.prints_text = bool(answers) and all(
            answer.get("printed") and answer["value"] == bare_text(answer["stdout"]) for answer in answers
        )
        # A program that prints bare text may print 12 or true, and mean the text.
        self.prints_text |= (
            bool(self.outputs and answers)
            and all(isinstance(output, str) for output in self.outputs)
            and all(answer.get("printed") and not answer["stdout"].startswith('"') for answer in answers)
        )

    def output(self, answer: Outcome) -> Json:
        """The expected value for a generated vector. Most get None, and are simply held to the golden."""
        if "value" not in answer or answer.get("exit"):
            return None
        if self.prints_text and answer["value"] != bare_text(answer["stdout"]):
            return bare_text(answer["stdout"])
        if self.is_loose and not has_matcher(answer["value"]):
            return _loosened(answer["value"], self.outputs, is_whole=True)
        return None


def _loosened(value: Json, outputs: list[Any], is_whole: bool = False) -> Json:
    matchers = [matcher_in(output) or ("", None) for output in outputs]
    if matchers and not is_whole and all(matcher == matchers[0] for matcher in matchers):
        name, kind = matchers[0]
        if name == "$any" and type(value) in ((int, float) if kind == "number" else (str,)):
            return {"$any": kind}
    unordered = [operand for name, operand in matchers if name == "$unordered"]
    if isinstance(value, list):
        inner = [item for output in [*outputs, *unordered] if isinstance(output, list) for item in output]
        items = [_loosened(item, inner) for item in value]
        return {"$unordered": items} if unordered else items
    if isinstance(value, dict):
        mappings = [output for output in outputs if isinstance(output, dict)]
        return {
            key: _loosened(item, [each[key] for each in mappings if key in each])
            for key, item in value.items()
        }
    return escaped(value)
