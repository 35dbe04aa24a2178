"""Calling a Python or JavaScript function, through a worker in the project's own interpreter."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldguard.core.child import Finished, Launch, Run
from goldguard.core.filetypes import JAVASCRIPT
from goldguard.core.values import MAX_DEPTH
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.runners.runner import Runner, stopped, streams_of, with_refusals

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
        if not self.is_golden and self.target.module.endswith(JAVASCRIPT):
            worker = ["node", str(WORKERS / "node_worker.mjs")]
        else:
            worker = [self.python or "python3", str(WORKERS / "python_worker.py")]
        finished = run(Launch(worker, self.cwd, self.env, self.target.limits, stdin, "pipe"))
        return with_refusals(_outcomes(finished, len(vectors)), finished)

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


def replies_of(finished: Finished) -> list[Any]:
    """What a worker replied: first whether it loaded, then to each request that it got to."""
    replies = []
    for line in finished.replies:
        try:
            replies.append(json.loads(line))
        except (ValueError, RecursionError):
            break  # Cut off by a kill.
    return replies or [unanswered(finished, " while it was being loaded")]


def unanswered(finished: Finished, when: str = "") -> Outcome:
    fault = f"ended the process with status {finished.status}, without an answer"
    outcome = stopped(finished) or {"fault": fault}
    return outcome | {"fault": outcome["fault"] + when}
