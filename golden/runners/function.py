"""Calling a Python or JavaScript function, through a worker in the project's own interpreter."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldguard.core.child import Finished, Launch
from goldguard.core.values import MAX_DEPTH
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.runner import Place, Run, stopped, streams_of, with_refusals

WORKERS = Path(__file__).resolve().parent.parent / "workers"
JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx")

_ENCODER = json.JSONEncoder(check_circular=False)


@dataclass(frozen=True)
class FunctionRunner:
    """The worker reads `setup` and one request a line, and replies first that it loaded, then to each."""

    worker: Sequence[str]
    setup: dict[str, Any]
    target: Target
    is_warm: bool = True

    def answer(self, vectors: Sequence[Vector], place: Place, run: Run) -> list[Outcome]:
        requests = [self.setup | {"max_depth": MAX_DEPTH}, *map(self._request, vectors)]
        stdin = "\n".join(map(_ENCODER.encode, requests)).encode()
        finished = run(Launch(self.worker, place.cwd, place.env, self.target.limits, stdin, "pipe"))
        return with_refusals(_outcomes(finished, len(vectors)), finished)

    def _request(self, vector: Vector) -> dict[str, Any]:
        if "input" in vector:
            return {"input": vector["input"]}
        # A golden always takes one argument, also for a program that is driven by its command line.
        return {"input": vector.get("args", vector.get("stdin"))} if "golden" in self.setup else {}


def _outcomes(finished: Finished, asked: int) -> list[Outcome]:
    loading, *outcomes = replies_of(finished) or [unanswered(finished, " while it was being loaded")]
    if "fault" in loading:
        return [streams_of(finished) | loading | {"unloaded": True} for _ in range(asked)]
    if len(outcomes) < asked:
        outcomes.append(unanswered(finished, ""))
    return [streams_of(finished) | outcomes[0]] if asked == 1 else outcomes[:asked]


def replies_of(finished: Finished) -> list[Outcome]:
    replies: list[Outcome] = []
    for line in finished.replies:
        try:
            replies.append(json.loads(line))
        except (ValueError, RecursionError):
            break  # Cut off by a kill.
    return replies


def unanswered(finished: Finished, when: str) -> Outcome:
    outcome = stopped(finished) or {
        "fault": f"ended the process with status {finished.status}, without an answer"
    }
    return outcome | {"fault": outcome["fault"] + when}
