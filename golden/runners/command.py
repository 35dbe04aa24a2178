"""Running a program in any language. The input travels as one argument or on stdin, never through a shell."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Self

from goldguard.core.child import Launch, Run
from goldguard.core.environment import with_python
from goldguard.core.filetypes import GO, INTERPRETED, JAVASCRIPT, PYTHON
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.playing.players import Setup
from goldguard.golden.playing.programs import (
    Delivery,
    decoded,
    encoded_input,
    exited,
    printed,
    stopped,
    streams_of,
    without_input,
)
from goldguard.golden.runners import go
from goldguard.golden.runners.building import build
from goldguard.golden.runners.runner import Runner, with_refusals
from goldguard.golden.runners.scenario import play, play_on_service

_INTERPRETER = re.compile(
    r"(?:python|pypy)[\d.]*|node|deno|bun|tsx|ts-node|(?:ba|da|z|k)?sh|ruby|perl|php|java"
)
_RUNNABLE = (*PYTHON, *JAVASCRIPT, *GO, *INTERPRETED, ".pl", ".jar")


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
        given = {**vector, "args": self._rooted(vector.get("args", []))}
        arguments, stdin = self._delivery.of(self._rooted(self.command), given)
        finished = run(Launch(arguments, self.cwd, self.env, self.target.limits, stdin))
        return with_refusals([stopped(finished) or go.with_crash(exited(finished))], finished)[0]

    def _answer_lines(self, vectors: Sequence[Vector], run: Run) -> list[Outcome]:
        vectors = list(takewhile(lambda vector: vector.get("args") == vectors[0].get("args"), vectors))
        lines = b"".join(encoded_input(vector["input"]) + b"\n" for vector in vectors)
        env = {**self.env, "PYTHONUNBUFFERED": "1"}
        arguments = without_input(self._rooted([*self.command, *vectors[0].get("args", [])]))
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

    def _play(self, scenario: Vector, run: Run) -> Outcome:
        setup = Setup(command=self._rooted(self.command), delivery=self._delivery)
        if self.target.serves:
            return play_on_service(self, scenario, setup, run)
        steps = [step | {"args": self._rooted(step.get("args", []))} for step in scenario["steps"]]
        outcome = play(self, scenario | {"steps": steps}, setup, run)
        return outcome | {"replies": list(map(go.with_crash, outcome["replies"]))}

    @property
    def _delivery(self) -> Delivery:
        return Delivery(self.target.input_method, self.target.input_size_threshold_bytes)

    def _rooted(self, words: Sequence[str]) -> list[str]:
        return [word.replace("{root}", str(self.root)) for word in words]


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


def _line_outcome(line: bytes) -> Outcome:
    return printed(decoded(line) + "\n") | {"exit": 0}
