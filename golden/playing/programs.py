"""One run of a program: how it gets its input, and its outcome. Vectors and steps share this."""

import json
import signal
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from goldguard.core.child import Finished
from goldguard.core.values import MAX_DEPTH, Json
from goldguard.golden.comparison.printed import TooDeep, printed_value
from goldguard.golden.model.records import INPUT_PLACEHOLDER, Outcome

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def encoded_input(value: Json) -> bytes:
    # A lone surrogate has no UTF-8; the escape that replaces it is also its JSON spelling.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


class Delivery(NamedTuple):
    """How a program gets its input: the target's `input_method`, and the most bytes for an argument."""

    method: str
    most_bytes: int

    def of(self, command: Sequence[str], given: Mapping[str, Any]) -> tuple[list[str], bytes]:
        """The arguments and the stdin for a vector or a step."""
        words = [*command, *given.get("args", [])]
        if "input" not in given:
            return without_input(words), given.get("stdin", "").encode("utf-8", "surrogatepass")
        payload = encoded_input(given["input"])
        if self.method not in ("auto", "arg") or len(payload) > self.most_bytes:
            return without_input(words), payload + b"\n"
        if any(INPUT_PLACEHOLDER in word for word in words):
            return [word.replace(INPUT_PLACEHOLDER, payload.decode()) for word in words], b""
        return [*words, payload.decode()], b""


def without_input(words: Sequence[str]) -> list[str]:
    return [word for word in words if INPUT_PLACEHOLDER not in word]


def decoded(stream: bytes) -> str:
    # Bytes that are not UTF-8 stay distinct, so that two different outputs never compare equal.
    return stream.decode("utf-8", "surrogateescape")


def streams_of(finished: Finished) -> Outcome:
    return {"stdout": decoded(finished.stdout), "stderr": decoded(finished.stderr)}


def ended(status: int) -> str:
    if status < 0:
        return f"was killed by a signal ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def stopped(finished: Finished) -> Outcome | None:
    """The outcome of a run that did not end by itself. Only the end of its output is worth keeping."""
    if not finished.fault and finished.status >= 0:
        return None
    outcome: Outcome = {
        "fault": finished.fault.message if finished.fault else ended(finished.status),
        "stdout": decoded(finished.stdout[-2000:]),
        "stderr": decoded(finished.stderr[-2000:]),
    }
    if finished.fault and finished.fault.kind in ("timeout", "memory", "output"):
        outcome["limit"] = finished.fault.kind
    if finished.fault and finished.fault.kind == "not_started":
        outcome["unloaded"] = True
    return outcome


def exited(finished: Finished) -> Outcome:
    streams = streams_of(finished)
    return printed(streams["stdout"]) | streams | {"exit": finished.status}


def printed(stdout: str) -> Outcome:
    try:
        return {"value": printed_value(stdout), "printed": True, "stdout": stdout}
    except TooDeep:
        return {"fault": f"printed a value that is nested over {MAX_DEPTH} levels"}
