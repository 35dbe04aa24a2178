"""Running a program in any language. The input travels as one argument or on stdin, never through a shell."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.child import Finished, Launch
from goldguard.core.values import MAX_DEPTH, Json
from goldguard.golden.records import Outcome, Vector
from goldguard.golden.runners.printed import TooDeep, printed_value
from goldguard.golden.runners.runner import Place, Run, decoded, stopped, streams_of
from goldguard.golden.targets import INPUT_PLACEHOLDER, Target

_ROOT_PLACEHOLDER = "{root}"
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def encoded_input(value: Json) -> bytes:
    # A lone surrogate has no UTF-8; the escape that replaces it is also its JSON spelling.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


@dataclass(frozen=True)
class CommandRunner:
    command: Sequence[str]
    target: Target
    root: Path

    @property
    def is_warm(self) -> bool:
        return self.target.input_method == "lines"

    def answer(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        if len(vectors) > 1 and (outcomes := self._answer_lines(vectors, place, run)):
            return outcomes
        arguments, stdin = self._delivery(vectors[0])
        finished = run(Launch(arguments, place.cwd, place.env, self.target.limits, stdin))
        return [stopped(finished) or _exited(finished)]

    def _answer_lines(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        """The answers that can be told apart. The vector that the program stopped at is then run alone."""
        lines = b"".join(encoded_input(vector["input"]) + b"\n" for vector in vectors)
        launch = Launch(
            self._arguments(vectors[0], None), place.cwd, place.env, self.target.limits, lines, "stdout"
        )
        finished = run(launch)
        ended_well = finished.status == 0 and not finished.fault
        if len(finished.replies) > len(vectors) or (ended_well and len(finished.replies) < len(vectors)):
            return []
        whole_lines = finished.replies if ended_well else finished.replies[: finished.stdout.count(b"\n")]
        if not ended_well and len(whole_lines) == len(vectors):
            whole_lines.pop()
        return [_printed(decoded(line) + "\n") | {"exit": 0} for line in whole_lines]

    def _delivery(self, vector: Vector) -> tuple[list[str], bytes]:
        if "input" not in vector:
            return self._arguments(vector, None), vector.get("stdin", "").encode("utf-8", "surrogatepass")
        payload = encoded_input(vector["input"])
        by_argument = self.target.input_method in ("auto", "arg")
        if by_argument and len(payload) <= self.target.input_size_threshold_bytes:
            return self._arguments(vector, payload.decode()), b""
        return self._arguments(vector, None), payload + b"\n"

    def _arguments(self, vector: Vector, payload: str | None) -> list[str]:
        words = [
            word.replace(_ROOT_PLACEHOLDER, str(self.root))
            for word in [*self.command, *vector.get("args", [])]
        ]
        if payload is None:
            return [word for word in words if INPUT_PLACEHOLDER not in word]
        if any(INPUT_PLACEHOLDER in word for word in words):
            return [word.replace(INPUT_PLACEHOLDER, payload) for word in words]
        return [*words, payload]


def _exited(finished: Finished) -> Outcome:
    streams = streams_of(finished)
    return _printed(streams["stdout"]) | streams | {"exit": finished.status}


def _printed(stdout: str) -> Outcome:
    try:
        return {"value": printed_value(stdout), "printed": True, "stdout": stdout}
    except TooDeep:
        return {"fault": f"printed a value that is nested over {MAX_DEPTH} levels"}
