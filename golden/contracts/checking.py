"""Holding a service's reply to its OpenAPI contract."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from jsonschema.exceptions import UnknownType, best_match
from openapi_schema_validator import (
    OAS30ReadValidator,
    OAS31Validator,
    oas30_format_checker,
    oas31_format_checker,
)
from referencing.exceptions import Unresolvable

from goldguard.core.terminal import clipped
from goldguard.core.values import spelled
from goldguard.golden.contracts.operations import Contract, Operation, Part
from goldguard.golden.model.records import Difference, Outcome
from goldguard.golden.steps.actions import FIRST_ERROR_STATUS, request_parts

_MOST_BREACHES = 5
_WITHOUT_BODY = (204, 205, 304)


def breaches(root: Path, names: Sequence[str], reply: Outcome) -> list[Difference]:
    """How the reply differs from what the contracts say of its operation, if they have it."""
    method, path, _ = request_parts(reply["request"])
    for name in names:
        contract = _contract(root, name, (root / name).stat().st_mtime_ns)
        if operation := next((each for each in contract.operations if each.takes(method, path)), None):
            return _of_operation(operation, reply)
    return []


@lru_cache(maxsize=32)
def _contract(root: Path, name: str, _time: int) -> Contract:
    return Contract(root, name)


def _of_operation(operation: Operation, reply: Outcome) -> list[Difference]:
    responses, status = operation.part["responses"], reply["status"]
    listed = {key.lower(): key for key in responses.keys()}  # noqa: SIM118
    key = next((listed[key] for key in (str(status), f"{status // 100}xx", "default") if key in listed), None)
    place = f"{operation.method} {operation.path} in {responses.contract.name}"
    if key is None:
        expected = f"one that is listed for {place} ({', '.join(listed)})"
        is_breach = listed and status < FIRST_ERROR_STATUS
        return [Difference(path="status", expected=expected, actual=str(status))] if is_breach else []
    schema = _schema(responses[key], reply["headers"].get("content-type", ""))
    if schema is None or operation.method == "HEAD" or status in _WITHOUT_BODY:
        return []
    if reply.get("is_json") is False:
        body = clipped(spelled(reply["stdout"]), 200) if reply["stdout"] else "no body"
        return [Difference(path="$", expected=f"JSON, as for {place}", actual=body)]
    return _against_schema(schema, reply["value"], place)


def _schema(response: Part, content_type: str) -> Part | None:
    """The schema of the body, unless the reply is of a listed type that is not JSON."""
    media_type, content = content_type.partition(";")[0].strip().lower(), response["content"]
    listed = {key.partition(";")[0].strip().lower(): key for key in content.keys()}  # noqa: SIM118
    fitting = [key for key in (media_type, media_type.partition("/")[0] + "/*", "*/*") if key in listed]
    if "json" not in media_type and (fitting or not listed):
        return None
    key = next(iter(fitting or [key for key in listed if "json" in key]), None)
    schema = content[listed[key]]["schema"] if key else response["schema"]
    return None if schema.value is None else schema


def _against_schema(schema: Part, value: Any, place: str) -> list[Difference]:
    contract = schema.contract
    kind, formats = OAS30ReadValidator, oas30_format_checker
    if contract.is_json_schema:
        kind, formats = OAS31Validator, oas31_format_checker
    validator = kind({"$ref": schema.address}, registry=contract.registry, format_checker=formats)
    try:
        errors = [best_match([error]) for error in islice(validator.iter_errors(value), _MOST_BREACHES)]
    except Unresolvable as error:
        raise contract.dangling(error.ref) from None
    except (UnknownType, re.error, TypeError, AttributeError, RecursionError) as error:
        reason = f"'{error.type}' is no type" if isinstance(error, UnknownType) else str(error)
        found_by = f"type: {error.type}" if isinstance(error, UnknownType) else place.split()[1]
        raise contract.error(
            f"A schema of {place.partition(' in ')[0]} cannot be used: {reason}.", found_by
        ) from None
    return [
        Difference(
            path=error.json_path,
            expected=f"{error.validator}: {clipped(spelled(error.validator_value), 100)}, as for {place}",
            actual=f"{clipped(spelled(error.instance), 100)} ({clipped(error.message, 100)})",
        )
        for error in errors
    ]
