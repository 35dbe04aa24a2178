"""Checking a scenario's steps as they are written, so that a mistake gets its line before anything runs."""

import re
from collections.abc import Mapping
from typing import Any

from goldguard.core.errors import closest
from goldguard.core.yamlfile import YamlFile
from goldguard.golden.comparison.matchers import BadMatcher, check_matchers, matcher_in
from goldguard.golden.model.records import EXPECTATIONS, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.steps.actions import KEYS, NOUNS, OBJECT, SERVICE, Step, action_of, expected_of
from goldguard.golden.steps.names import names_in

_REQUEST = re.compile(r"\s*([A-Za-z]+)\s+(/[^\r\n]*?)\s*")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_EXAMPLES = {SERVICE: "request: GET /tasks", OBJECT: "method: total"}


def check_expected_values(stated: Mapping[str, Any], file: YamlFile, *place: str | int) -> None:
    """Check the matchers of a vector or a step."""
    values = [((key,), stated[key]) for key in ("output", "stdout", "stderr") if key in stated]
    headers = [(("reply_headers", name), value) for name, value in stated.get("reply_headers", {}).items()]
    for keys, expected in [*values, *headers]:
        try:
            check_matchers(expected)
        except BadMatcher as error:
            raise file.error(error.problem, error.remedy, *place, *keys, *error.steps) from None
        if keys != ("output",) and isinstance(expected, dict) and matcher_in(expected) is None:
            raise file.error(
                f"{keys[-1]} is text or a matcher.", "Use output to expect a JSON value.", *place, *keys
            )


def check_scenario(vector: Vector, target: Target, file: YamlFile, *place: str | int) -> None:
    if "steps" not in vector:
        problem = f"The target '{target.name}' is a service, so its vectors need steps."
        raise file.error(problem, "Write `steps: [{request: GET /tasks}]`.", *place)
    for key in ("input", "args", "stdin", "snapshot", *EXPECTATIONS):
        if key in vector:
            raise file.error(f"A scenario has no {key} of its own.", "Move it into a step.", *place, key)
    known: set[str] = set()
    for at, step in enumerate(vector["steps"]):
        step.pop("description", None)
        _check_keys(step, target, file, *place, "steps", at)
        _check_action(step, file, *place, "steps", at)
        check_expected_values(step, file, *place, "steps", at)
        for key, value in action_of(step).items():
            if name := next((name for name in names_in(value) if name not in known), None):
                meant = closest(name, known)
                remedy = f"Did you mean ${meant}?" if meant else "Expect it in an earlier step."
                problem, remedy = (
                    f"The name ${name} has no value yet.",
                    f"{remedy} For a dollar sign, write $$.",
                )
                raise file.error(problem, remedy, *place, "steps", at, key)
        known.update(names_in(expected_of(step)))


def _check_keys(step: Step, target: Target, file: YamlFile, *place: str | int) -> None:
    keys = KEYS[target.kind]
    for key in step:
        if key not in (*keys.action, *keys.expected):
            problem = f"The target '{target.name}' is {NOUNS[target.kind]}, whose steps have no {key}."
            raise file.error(
                problem, f"Choose from: {', '.join([*keys.action, *keys.expected])}.", *place, key
            )
    if target.kind in _EXAMPLES and keys.action[0] not in step:
        remedy = f"Add one, such as `{_EXAMPLES[target.kind]}`."
        raise file.error(f"This step has no {keys.action[0]}.", remedy, *place)
    for one, other in (("output", "raises"), ("input", "stdin")):
        if one in step and other in step:
            raise file.error(f"A step has either {one} or {other}.", "Delete one of them.", *place, other)
    if target.kind == OBJECT and not isinstance(step.get("input", []), list):
        raise file.error(
            "A method's input is the list of its arguments.", "Put the value in brackets.", *place, "input"
        )


def _check_action(step: Step, file: YamlFile, *place: str | int) -> None:
    if "request" in step:
        if not (request := _REQUEST.fullmatch(step["request"])):
            remedy = "Write it as in POST /tasks. goldguard chooses the host."
            raise file.error(f"'{step['request']}' is not a method and a path.", remedy, *place, "request")
        step["request"] = f"{request[1].upper()} {request[2]}"
    for name, text in step.get("headers", {}).items():
        if not _HEADER_NAME.fullmatch(name) or not re.fullmatch(
            r"[\t -~\xa0-\xff]*", re.sub(r"\$\w+", "", text)
        ):
            remedy = "Write it as Name: value, on one line and in Latin letters."
            raise file.error(f"The header '{name}' cannot be sent.", remedy, *place, "headers", name)
