"""The worker of a golden's `Model`: it checks authored scenarios, makes up others, and replays them."""

from __future__ import annotations

import json
import os
import re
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
from goldguard.golden.steps.agreement import Agreement
from goldguard.golden.workers import python_worker as worker

_SOURCE = re.compile(r"\.(?:pyc?|[cm]?[jt]s|go|rb|php|sh|jar)$")


def _answers(golden: Golden, request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "agree" in request:
        agreement = Agreement(*golden.setup["tolerance"])
        yield golden.playing(lambda instance: held_to_model(instance, request["agree"], agreement))
    elif "replay" in request:
        yield {"steps": golden.playing(lambda instance: replayed(instance, request["replay"]))}
    else:
        yield from scenarios(golden, **request["search"])


class Borrowing:
    """Notices when the model reads or starts source of the project, outside its feature's folder."""

    def __init__(self, setup: dict[str, Any]):
        self._project, own = (
            os.path.join(os.path.realpath(setup[key]), "") for key in ("project", "feature")
        )
        installed = (os.path.join(os.path.realpath(path), "") for path in (sys.prefix, sys.base_prefix))
        self._free = (own, *(path for path in installed if not self._project.startswith(path)))
        self.path = ""
        sys.addaudithook(self._notice)

    def _notice(self, event: str, details: tuple[Any, ...]) -> None:
        if event in ("open", "os.system"):
            self._check(details[:1])
        elif event == "subprocess.Popen":
            self._check(details[1])

    def _check(self, words: Any) -> None:
        for word in (os.fsdecode(word) for word in words if isinstance(word, (str, bytes, os.PathLike))):
            for path in map(os.path.realpath, filter(_SOURCE.search, {word, *word.split()})):
                is_ours = path.startswith(self._project) and not path.startswith(self._free)
                if is_ours and "-packages/" not in path and os.path.isfile(path):
                    self.path = self.path or path[len(self._project) :]


def serve(setup: dict[str, Any], requests: list[bytes], reply: worker.Reply) -> None:
    borrowing, watch = Borrowing(setup), worker.ImportWatch(setup)
    try:
        golden = Golden(setup)
    except BaseException as error:
        reply(worker.encode(worker.not_loaded(error)))
        return
    reply("{}")
    for request in requests:
        try:
            for answer in _answers(golden, json.loads(request)):
                if borrowing.path:
                    answer = {"fault": f"uses the code under test ({borrowing.path})"}
                reply(worker.encode(watch.objection() or answer))
        except BadAnswer as error:
            reply(worker.encode({"fault": str(error)}))


if __name__ == "__main__":
    worker.main(serve)
