"""Calling a Python or JavaScript function, through a worker in the project's own interpreter."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, cast

from goldguard.core.child import Finished, Launch, Run
from goldguard.core.filetypes import JAVASCRIPT
from goldguard.core.values import MAX_DEPTH
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.playing.players import Setup
from goldguard.golden.playing.programs import streams_of
from goldguard.golden.runners.runner import Runner, replies_of, unanswered, with_refusals
from goldguard.golden.runners.scenario import play

WORKERS = Path(__file__).resolve().parent.parent / "workers"

_ENCODER = json.JSONEncoder(check_circular=False)


@dataclass
class FunctionRunner(Runner):
    """A runner of a `call` or a Python golden.

    Its worker reads `setup` and one request a line, and replies first that it loaded, then to each.
    """

    setup: Mapping[str, object]

    def _answer(self, vectors: Sequence[Vector], run: Run) -> list[Outcome]:
        requests = [{**self.setup, "max_depth": MAX_DEPTH}, *map(self._request, vectors)]
        stdin = "\n".join(map(_ENCODER.encode, requests)).encode()
        finished = run(
            Launch(self._worker("python_worker.py"), self.cwd, self.env, self.target.limits, stdin, "pipe")
        )
        return with_refusals(_outcomes(finished, len(vectors)), finished)

    def _play(self, scenario: Vector, run: Run) -> Outcome:
        if self.is_golden:
            return self._agreement(scenario, run)
        worker = {**self.setup, "max_depth": MAX_DEPTH, "alone": True}
        return play(self, scenario, Setup(command=self._worker("object_worker.py"), worker=worker), run)

    def ask_model(self, requests: Sequence[object], run: Run, seconds: float = 0, **more: object) -> Finished:
        """Run the worker of the golden's `Model`. It has `seconds`, or else the target's, for each reply."""
        tolerance = Tolerance.of(self.target.tolerance)
        setup = {
            **self.setup,
            "max_depth": MAX_DEPTH,
            "kind": self.target.kind,
            "tolerance": astuple(tolerance),
        }
        stdin = "\n".join(map(_ENCODER.encode, [setup | more, *requests])).encode()
        limits = replace(self.target.limits, seconds=seconds or self.target.timeout)
        # The order of a set of strings must not steer the search.
        env = {**self.env, "PYTHONHASHSEED": "0"}
        return run(Launch(self._worker("../modelling/worker.py"), self.cwd, env, limits, stdin, "pipe"))

    def _agreement(self, scenario: Vector, run: Run) -> Outcome:
        if "fixture" in scenario or scenario["origin"] == "generated":
            return {}
        own = {"tolerance": astuple(Tolerance.of(scenario["tolerance"]))} if "tolerance" in scenario else {}
        finished = self.ask_model([{"agree": scenario["steps"]}], run, 0, **own)
        [outcome] = with_refusals(_outcomes(finished, 1), finished)
        return cast(Outcome, {key: value for key, value in outcome.items() if key != "steps"})

    def _worker(self, in_python: str) -> list[str]:
        if not self.is_golden and self.target.module.endswith(JAVASCRIPT):
            return ["node", str(WORKERS / "node_worker.mjs")]
        return [self.python or "python3", os.path.normpath(WORKERS / in_python)]

    def _request(self, vector: Vector) -> dict[str, object]:
        return {"input": golden_input(vector)} if self.is_golden or "input" in vector else {}


def golden_input(vector: Vector) -> Any:
    """The one argument that a Python golden gets, also for a program that is driven by its command line."""
    return vector.get("input", vector.get("args", vector.get("stdin")))


def _outcomes(finished: Finished, asked: int) -> list[Outcome]:
    replies: list[Outcome] = replies_of(finished)
    loading, *outcomes = replies
    if "fault" in loading:
        return [streams_of(finished) | loading | {"unloaded": True} for _ in range(asked)]
    if len(outcomes) < asked:
        outcomes.append(unanswered(finished))
    return [streams_of(finished) | outcomes[0]] if asked == 1 else outcomes[:asked]
