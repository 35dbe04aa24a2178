"""Running a program in any language. The input travels as one argument or on stdin, never through a shell."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Self

from goldguard.core.child import Finished, Launch, Run
from goldguard.core.environment import with_python
from goldguard.core.filetypes import GO, INTERPRETED, JAVASCRIPT, PYTHON
from goldguard.core.values import MAX_DEPTH, Json
from goldguard.golden.comparison.printed import TooDeep, printed_value
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import INPUT_PLACEHOLDER
from goldguard.golden.runners import go
from goldguard.golden.runners.building import build
from goldguard.golden.runners.runner import Runner, decoded, stopped, streams_of, with_refusals

_INTERPRETER = re.compile(
    r"(?:python|pypy)[\d.]*|node|deno|bun|tsx|ts-node|(?:ba|da|z|k)?sh|ruby|perl|php|java"
)
_RUNNABLE = (*PYTHON, *JAVASCRIPT, *GO, *INTERPRETED, ".pl", ".jar")
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def encoded_input(value: Json) -> bytes:
    # A lone surrogate has no UTF-8; the escape that replaces it is also its JSON spelling.
    return _ENCODER.encode(value).encode("utf-8", "backslashreplace")


@dataclass
class CommandRunner(Runner):
    """A runner of a `real_cmd` or a `golden_cmd`."""

    command: list[str]

    def start(self) -> None:
        super().start()
        if not self.unbuilt and (split := go.split_go_run(self.root, self.command)):
            build_command, self.command = split
            self.unbuilt = build(self.root, build_command, self.target, self.run_build)
        self.command = with_python(self.command, self.python)
        self.is_warm = bool(self.unbuilt) or self.target.input_method == "lines"

    def moved(self, cwd: Path, env: Mapping[str, str]) -> Self:
        runner = super().moved(cwd, env)
        if cwd != self.root:
            runner.command = _anchored(self.command, self.root)
        return runner

    def _answer(self, vectors: Sequence[Vector], run: Run) -> list[Outcome]:
        if self.is_warm and len(vectors) > 1 and "input" in vectors[0]:
            return self._answer_lines(vectors, run)
        return [self._answer_alone(vectors[0], run)]

    def _answer_alone(self, vector: Vector, run: Run) -> Outcome:
        arguments, stdin = self._delivery(vector)
        finished = run(Launch(arguments, self.cwd, self.env, self.target.limits, stdin))
        return with_refusals([stopped(finished) or _exited(finished)], finished)[0]

    def _answer_lines(self, vectors: Sequence[Vector], run: Run) -> list[Outcome]:
        vectors = list(takewhile(lambda vector: vector.get("args") == vectors[0].get("args"), vectors))
        lines = b"".join(encoded_input(vector["input"]) + b"\n" for vector in vectors)
        env = {**self.env, "PYTHONUNBUFFERED": "1"}
        arguments = self._arguments(vectors[0], None)
        finished = run(Launch(arguments, self.cwd, env, self.target.limits, lines, "stdout"))
        ending = stopped(finished)
        if ending is None and finished.status:
            ending = {"fault": f"exited with status {finished.status}"}
        replies = finished.replies
        if ending is None and len(replies) == len(vectors):
            return with_refusals(list(map(_line_outcome, replies)), finished)
        # The last line may be that of the input that ended it. If the count is off, none can be trusted.
        trusted = replies[:-1] if ending and len(replies) <= len(vectors) else []
        outcomes = list(map(_line_outcome, trusted))
        # A program that buffers got further than it shows: go on singly, up to the input that ends it.
        for vector in vectors[len(outcomes) :]:
            outcomes.append(alone := self._answer_alone(vector, run))
            if "fault" in alone or (ending and alone["exit"]):
                return outcomes
        if ending and "limit" not in ending:
            fault = f"{ending['fault']} after many lines of input, though each is answered alone"
            last = min(len(replies), len(vectors) - 1)
            outcomes[last] = streams_of(finished) | {"fault": fault, "stdout": ""}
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
        words = [word.replace("{root}", str(self.root)) for word in [*self.command, *vector.get("args", [])]]
        if payload is None:
            return [word for word in words if INPUT_PLACEHOLDER not in word]
        if any(INPUT_PLACEHOLDER in word for word in words):
            return [word.replace(INPUT_PLACEHOLDER, payload) for word in words]
        return [*words, payload]


def _anchored(command: Sequence[str], root: Path) -> list[str]:
    """The command with its own program or script named from the root. Other paths stay relative."""
    interpreted = False
    for at, word in enumerate(command):
        is_program = at == 0 or command[0] == "env"
        may_be_run = interpreted or word.endswith(_RUNNABLE) or (is_program and os.sep in word)
        if may_be_run and os.path.isfile(found := os.path.join(root, word.replace("{root}", str(root)))):
            command = [*command[:at], found, *command[at + 1 :]]
            if not _INTERPRETER.fullmatch(os.path.basename(word)):
                break
        if interpreted and word in ("-m", "-c", "-e"):
            break
        interpreted = interpreted or bool(_INTERPRETER.fullmatch(os.path.basename(word)))
    return list(command)


def _exited(finished: Finished) -> Outcome:
    streams = streams_of(finished)
    if crash := go.crash_in(finished.status, streams["stderr"]):
        return streams | {"fault": f"crashed with {crash}"}
    return _printed(streams["stdout"]) | streams | {"exit": finished.status}


def _line_outcome(line: bytes) -> Outcome:
    return _printed(decoded(line) + "\n") | {"exit": 0}


def _printed(stdout: str) -> Outcome:
    try:
        return {"value": printed_value(stdout), "printed": True, "stdout": stdout}
    except TooDeep:
        return {"fault": f"printed a value that is nested over {MAX_DEPTH} levels"}
