"""Running a program in any language. The input travels as one argument or on stdin, never through a shell."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from goldguard.core.child import Finished, Launch
from goldguard.core.values import MAX_DEPTH, Json
from goldguard.golden.comparison.printed import TooDeep, printed_value
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import INPUT_PLACEHOLDER, Target
from goldguard.golden.runners.runner import Place, Run, decoded, stopped, streams_of, with_refusals

_ROOT_PLACEHOLDER = "{root}"
_GO_CRASH = re.compile(r"^(?:panic|fatal error): .*", re.MULTILINE)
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
        if len(vectors) > 1 and "input" in vectors[0]:
            return self._answer_lines(vectors, place, run)
        return [self._answer_alone(vectors[0], place, run)]

    def _answer_alone(self, vector: Vector, place: Place, run: Run) -> Outcome:
        arguments, stdin = self._delivery(vector)
        finished = run(Launch(arguments, place.cwd, place.env, self.target.limits, stdin))
        return with_refusals([stopped(finished) or _exited(finished)], finished)[0]

    def _answer_lines(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        vectors = list(takewhile(lambda vector: vector.get("args") == vectors[0].get("args"), vectors))
        lines = b"".join(encoded_input(vector["input"]) + b"\n" for vector in vectors)
        env = {**place.env, "PYTHONUNBUFFERED": "1"}
        finished = run(
            Launch(self._arguments(vectors[0], None), place.cwd, env, self.target.limits, lines, "stdout")
        )
        ending = stopped(finished) or (
            {"fault": f"exited with status {finished.status}"} if finished.status else None
        )
        replies = finished.replies
        if ending is None and len(replies) == len(vectors):
            return with_refusals(list(map(_line_outcome, replies)), finished)
        # The last line may be that of the input that ended it. If the count is off, none can be trusted.
        trusted = replies[:-1] if ending and len(replies) <= len(vectors) else []
        outcomes = list(map(_line_outcome, trusted))
        # A program that buffers got further than it shows: go on singly, up to the input that ends it.
        for vector in vectors[len(outcomes) :]:
            outcomes.append(alone := self._answer_alone(vector, place, run))
            if "fault" in alone or (ending and alone["exit"]):
                return outcomes
        if ending and "limit" not in ending:
            fault = f"{ending['fault']} after many lines of input, though each is answered alone"
            outcomes[min(len(replies), len(vectors) - 1)] = streams_of(finished) | {
                "fault": fault,
                "stdout": "",
            }
        return outcomes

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
    if (
        finished.status == 2
        and (crash := _GO_CRASH.search(streams["stderr"]))
        and "\ngoroutine " in streams["stderr"]
    ):
        # Go gives a crash the status that many programs use to refuse an input.
        return streams | {"fault": f"crashed with {crash[0][:200]}"}
    return _printed(streams["stdout"]) | streams | {"exit": finished.status}


def _line_outcome(line: bytes) -> Outcome:
    return _printed(decoded(line) + "\n") | {"exit": 0}


def _printed(stdout: str) -> Outcome:
    try:
        return {"value": printed_value(stdout), "printed": True, "stdout": stdout}
    except TooDeep:
        return {"fault": f"printed a value that is nested over {MAX_DEPTH} levels"}
