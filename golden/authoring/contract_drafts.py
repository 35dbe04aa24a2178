"""Draft scenarios from the examples in a feature's OpenAPI contracts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from goldguard.core.project import Feature
from goldguard.core.values import rewritten
from goldguard.golden.contracts.files import contracts_in
from goldguard.golden.contracts.operations import Contract, Operation, Part
from goldguard.golden.stages.extract import Sources
from goldguard.golden.steps.actions import Step, request_parts
from goldguard.golden.steps.names import text_of
from goldguard.golden.vectors.entries import Entry, can_be_stored

_MOST_LEVELS = 5


def contract_drafts(feature: Feature, sources: Sources) -> Iterator[Entry]:
    """A draft for each operation that has an example, and that no step uses yet. Its id is only a stem."""
    services = [target for target in sources.authored.targets.values() if target.serves]
    served_by = {name: {"target": target.name} for target in services for name in target.contracts}
    steps = (step for vector in sources.vectors + sources.authored.drafts for step in vector.get("steps", ()))
    used = [request_parts(step["request"])[:2] for step in steps if "request" in step]
    for name, target in (served_by if services else {name: {} for name in contracts_in(feature)}).items():
        operations = Contract(feature.root, name).operations
        for operation in operations:
            if not any(operation.takes(*request) for request in used) and (
                found := _steps(operation, operations)
            ):
                stem = re.sub(r"[\W_]+", "-", f"{operation.method} {operation.path}".lower()).strip("-")
                about = f"From the examples of {operation.method} {operation.path} in {name}."
                draft: Entry = {
                    "id": stem,
                    "draft": True,
                    "description": about,
                    "covers": [],
                    **target,
                    "steps": found,
                }
                yield from [draft] if can_be_stored(draft) else []


def _steps(operation: Operation, operations: Sequence[Operation], is_wanted: bool = True) -> list[Step]:
    """The operation's step, after those that make the things in its path. Empty if an example is missing."""
    before: list[Step] = []
    given = [*operation.shared["parameters"].items(), *operation.part["parameters"].items()]
    examples = {(one["in"].value, one["name"].value): _example(one) for one in given}
    names = {}
    for parameter in re.finditer(r"/\{([^{}/]+)\}", operation.path):
        collection = operation.path[: parameter.start()]
        maker = next((one for one in operations if (one.method, one.path) == ("POST", collection)), None)
        if (
            maker
            and (made := _steps(maker, operations, False))
            and _name(maker) in str(made[-1].get("output"))
        ):
            before, names[parameter[1]] = made, _name(maker)
        elif (value := examples.get(("path", parameter[1]))) is not None:
            names[parameter[1]] = quote(text_of(value), safe="")
        else:
            return []
    path = re.sub(r"\{([^{}/]+)\}", lambda found: names.get(found[1], found[0]), operation.path)
    query = "&".join(
        f"{name}={quote(text_of(value), safe='')}"
        for (place, name), value in examples.items()
        if place == "query" and value is not None
    )
    step: Step = {
        "request": f"{operation.method} {''.join(operation.prefixes[:1])}{path}{'?' if query else ''}{query}"
    }
    status, reply = _success(operation)
    if (body := _example(_json_of(operation.part["requestBody"]))) is not None:
        step["input"] = rewritten(
            body, lambda leaf: leaf.replace("$", "$$") if isinstance(leaf, str) else leaf
        )
    elif operation.part["requestBody"]["required"].value or (
        is_wanted and not (before or query or names or _example(reply))
    ):
        return []
    step |= {"status": status} if status else {}
    known = {
        **(before[-1].get("input", {}) if operation.method == "GET" and before else {}),
        **_fields(step.get("input")),
    }
    return [*before, step | _output(operation, reply, known)]


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _output(operation: Operation, reply: Part, sent: dict[str, Any]) -> Step:
    """What the reply must repeat of the request. The rest of an example, such as a time, is made up."""
    keys = [*_fields(_example(reply)), *reply["schema"].followed()["properties"].keys()]
    fields = {key: sent[key] for key in keys if key in sent}
    fields |= (
        {"id": _name(operation)} if operation.method == "POST" and "id" in keys and "id" not in sent else {}
    )
    return {"output": {"$contains": fields}} if fields else {}


def _name(maker: Operation) -> str:
    word = re.sub(r"^[\W\d_]+|\W", "", maker.path.rstrip("/").rpartition("/")[2])
    return f"${word.removesuffix('s') or 'thing'}"


def _success(operation: Operation) -> tuple[int | None, Part]:
    responses = operation.part["responses"]
    status = next((key for key in responses.keys() if re.fullmatch(r"2\d\d", key)), "")  # noqa: SIM118
    return int(status) if status else None, _json_of(responses[status])


def _json_of(body: Part) -> Part:
    return body["content"][next((key for key in body["content"].keys() if "json" in key), "")]  # noqa: SIM118


def _example(part: Part, levels: int = _MOST_LEVELS) -> Any:
    """The example of a body, a parameter or a schema. That of a mapping may be spread over its properties."""
    if part.value is None or not levels:
        return None
    named = part["examples"]
    listed = [each.value for each in named.items()] + [named[key]["value"].value for key in named.keys()]  # noqa: SIM118
    if stated := [value for value in (part["example"].value, *listed) if value is not None]:
        return stated[0]
    if part["schema"].value is not None:
        return _example(part["schema"].followed(), levels)
    fields = {key: _example(part["properties"][key], levels - 1) for key in part["properties"].keys()}  # noqa: SIM118
    fields = {key: value for key, value in fields.items() if value is not None}
    return fields if fields and all(each.value in fields for each in part["required"].items()) else None
