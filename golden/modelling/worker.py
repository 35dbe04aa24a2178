"""The worker of a golden's `Model`: it checks authored scenarios, makes up others, and replays them."""

from __future__ import annotations

import json
import os
import sys

if __name__ == "__main__":
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    # The project's Python may not have goldguard, or have another one.
    for package in ("goldguard", "goldguard.golden"):
        sys.modules[package] = type(sys)(package)
        sys.modules[package].__path__ = [os.path.dirname(os.path.dirname(os.path.abspath(__file__)))]

from collections.abc import Iterator
from typing import Any

from goldguard.golden.modelling.authored import held_to_model
from goldguard.golden.modelling.instance import BadAnswer, Golden
from goldguard.golden.modelling.replay import replayed
from goldguard.golden.modelling.search import scenarios
from goldguard.golden.workers import python_worker as worker


def _answers(golden: Golden, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "agree" in request:
        yield held_to_model(golden, request["agree"])
    elif "replay" in request:
        yield {"steps": replayed(golden, request["replay"])}
    else:
        yield from scenarios(golden, **request["search"])


def _borrowed(setup: dict[str, Any], earlier: set[str]) -> str:
    """A module of the project that the model has loaded, other than those in its feature's folder."""
    project, own = (os.path.join(os.path.realpath(setup[key]), "") for key in ("project", "feature"))
    installed = tuple(os.path.join(os.path.realpath(path), "") for path in {sys.prefix, sys.base_prefix})
    installed = tuple(path for path in installed if not project.startswith(path))
    for name in set(sys.modules) - earlier:
        path = os.path.realpath(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "/")
        if path.startswith(project) and not path.startswith((own, *installed)) and "-packages/" not in path:
            return path[len(project) :]
    return ""


def serve(setup: dict[str, Any], requests: list[bytes], reply: worker.Reply) -> None:
    earlier, watch = set(sys.modules), worker.ImportWatch(setup)
    try:
        golden = Golden(setup)
    except BaseException as error:
        reply(worker.encode(worker.not_loaded(error)))
        return
    reply("{}")
    for request in requests:
        try:
            for answer in _answers(golden, json.loads(request)):
                if path := _borrowed(setup, earlier):
                    answer = {"fault": f"imports the code under test ({path})"}
                reply(worker.encode(watch.objection() or answer))
        except BadAnswer as error:
            reply(worker.encode({"fault": str(error)}))


if __name__ == "__main__":
    worker.main(serve)
