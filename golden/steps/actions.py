"""The three kinds of step: what each does, what it may expect, and how a model sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl

if TYPE_CHECKING:
    Step = dict[str, Any]
else:
    Step = dict

SERVICE, COMMAND, OBJECT = "serve", "real_cmd", "call"
NOUNS = {SERVICE: "a service", COMMAND: "a command", OBJECT: "an object"}
FIRST_ERROR_STATUS = 400


class Keys(NamedTuple):
    """The keys that a step may have on one kind of target."""

    action: tuple[str, ...]
    expected: tuple[str, ...]


KEYS = {
    SERVICE: Keys(("request", "headers", "input"), ("status", "output", "reply_headers")),
    COMMAND: Keys(("args", "stdin", "input"), ("exit", "output", "stdout", "stderr")),
    OBJECT: Keys(("method", "input"), ("output", "raises")),
}
_ACTION_KEYS = {key for keys in KEYS.values() for key in keys.action}
_EXPECTED_KEYS = {key for keys in KEYS.values() for key in keys.expected}


def action_of(step: Step) -> Step:
    return {key: value for key, value in step.items() if key in _ACTION_KEYS}


def expected_of(step: Step) -> Step:
    return {key: value for key, value in step.items() if key in _EXPECTED_KEYS}


def expects_success(step: Step) -> bool:
    return step.get("status", 0) < FIRST_ERROR_STATUS and not step.get("exit") and "raises" not in step


def request_parts(request: str) -> tuple[str, str, dict[str, str]]:
    """The method, the path, and the decoded query. An escaped dollar sign does not become a name."""
    method, _, address = request.partition(" ")
    path, _, query = address.partition("?")
    return method, path, dict(parse_qsl(query.replace("%24", "$$"), keep_blank_values=True))


def as_a_model_sees(kind: str, action: Step) -> Step:
    if kind != SERVICE:
        return {"args" if kind == COMMAND else "input": [], **action}
    method, path, query = request_parts(action["request"])
    seen = {"method": method, "path": path, "query": query}
    return {**seen, "headers": action.get("headers", {}), "input": action.get("input")}


def objection_to_answer(kind: str, answer: Any) -> str:
    """What keeps a model's answer from being a step's expectations. Empty if nothing does."""
    keys = KEYS[kind].expected
    if not isinstance(answer, dict):
        return f"returned a {type(answer).__name__}, and not a mapping of {', '.join(keys)}"
    kinds: dict[str, Any] = {"status": int, "exit": int, "raises": str, "reply_headers": dict}
    for key, value in answer.items():
        if key not in keys:
            return f"returned the key '{key}', but a step here can expect only {', '.join(keys)}"
        if key in kinds and type(value) is not kinds[key]:
            return f"returned {value!r} as {key}, which must be of the type {kinds[key].__name__}"
    return ""


def with_text_values(action: Step) -> Step:
    """The action with its arguments and headers as text, after a name was replaced by a number."""
    texts: Step = {}
    if "args" in action:
        texts["args"] = [str(word) for word in action["args"]]
    if "headers" in action:
        texts["headers"] = {name: str(value) for name, value in action["headers"].items()}
    if "stdin" in action:
        texts["stdin"] = str(action["stdin"])
    return {**action, **texts}
