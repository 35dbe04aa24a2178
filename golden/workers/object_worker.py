"""The worker that holds one object for a scenario. Its steps come one by one, on a pipe of their own."""

from __future__ import annotations

import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from goldguard.golden.workers import python_worker as worker
else:
    import python_worker as worker


class Holder:
    """The object, and the one event loop that all its coroutines share."""

    def __init__(self, setup: dict[str, Any]):
        self._loop: Any = None
        self._object = self._awaited(
            worker.load_function(setup["root"], setup["module"], setup["function"])()
        )

    def call(self, method: str, input: list[Any], reads_output: bool) -> Any:
        member = getattr(self._object, method)
        result = self._awaited(member(*input) if callable(member) or input else member)
        result = worker.finished(result)
        return result if reads_output else None

    def _awaited(self, result: Any) -> Any:
        if type(result).__name__ != "coroutine":
            return result
        import asyncio

        self._loop = self._loop or asyncio.new_event_loop()
        return self._loop.run_until_complete(result)


def main() -> None:
    ends = [int(os.environ.pop(f"GOLDGUARD_{name}_FD")) for name in ("REQUEST", "REPLY")]
    for end in ends:
        os.set_inheritable(end, False)
    with open(ends[0], "rb") as requests, open(ends[1], "w", buffering=1) as replies:
        setup = json.loads(requests.readline())
        worker.import_from(setup["root"])
        try:
            holder = Holder(setup)
        except BaseException as error:
            print(worker.encode(worker.not_loaded(error)), file=replies)
            return
        print("{}", file=replies)
        for request in requests:
            outcome = worker.answer(holder.call, (), json.loads(request), setup)
            sys.stderr.flush()
            print(worker.encode(outcome), file=replies)
    worker.leave_threads()


if __name__ == "__main__":
    main()
