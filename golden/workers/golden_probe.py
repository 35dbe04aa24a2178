"""The worker that tries inputs on an instrumented golden, each within a budget."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
import time
from random import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from goldguard.golden.workers import python_worker as worker
    from goldguard.golden.workers.golden_choices import Recorder, Replay
    from goldguard.golden.workers.golden_trace import TooSlow, Trace
else:
    sys.path.insert(0, os.path.dirname(__file__))
    import python_worker as worker
    from golden_choices import Recorder, Replay
    from golden_trace import TooSlow, Trace

# After this, the process ends and leaves the rest, so that generation can steer away from slow inputs.
_SLOW_INPUTS = 3
_SECONDS = 2
_FEW_STEPS = 5000
_SLOW = worker.encode({"slow": True})
# Python refuses to print an integer of over 4,300 digits unless it is told to.
_ENDLESS_NUMBER = re.compile(r"(?<!\d)\d{4000}")


class Prober:
    """A loaded golden, with the clocks that stop it."""

    def __init__(self, setup: dict[str, Any]):
        self.setup, self.trace = setup, Trace()
        self.golden = worker.load_golden(setup["golden"], setup["source"], self.trace.hooks())
        self.execute, self.valid = self.golden.execute, callable(getattr(self.golden, "valid", None))
        self.armed = self.cpu_when_armed = 0.0
        started = time.process_time()
        if setup.get("warm_up"):
            worker.answer(self.execute, (worker.decode(setup["warm_up"]),), {}, {**setup, "alone": False})
        self.unseen_seconds = max(setup["cpu_seconds"] / 8, 0.15, 3 * (time.process_time() - started))
        sys.setrecursionlimit(setup.get("frames", sys.getrecursionlimit()))
        signal.signal(signal.SIGALRM, self._wake)

    def probe(self, request: bytes) -> dict[str, Any]:
        setup, trace = self.setup, self.trace
        self._arm()
        if request.startswith(b"generate "):
            trace.start(float("inf"))
            source = json.loads(request[9:])
            if not setup["detailed"]:
                return worker.answer(self.golden.generate, (Random(source),), {}, setup)
            rng = Replay(tuple(source)) if isinstance(source, list) else Recorder(source)
            return {**worker.answer(self.golden.generate, (rng,), {}, setup), "choices": rng.draws}
        trace.start(setup["steps"] + setup["steps_a_byte"] * len(request))
        text = request.decode()
        if self.valid and not worker.answer(self._is_valid, (worker.decode(text),), {}, setup).get("value"):
            outcome: dict[str, Any] = {"invalid": True}
        else:
            outcome = worker.answer(self.execute, (worker.decode(text),), {}, setup)
        if self._was_slow(outcome):
            return {"slow": True}
        if setup["detailed"]:
            outcome["trace"] = {
                "marks": sorted(trace.marks),
                "gaps": list(trace.gaps.items()),
                "steps": trace.steps,
            }
        return outcome

    def _was_slow(self, outcome: dict[str, Any]) -> bool:
        if "raised" in outcome and "RecursionError" in outcome["raised"]["types"]:
            return True
        if self.trace.steps < _FEW_STEPS and time.monotonic() - self.armed > self.unseen_seconds:
            # The work was done in a library, where no steps are counted.
            return (
                time.process_time() - self.cpu_when_armed > self.unseen_seconds or self.trace.most_steps < 0
            )
        return self.trace.steps > self.trace.most_steps

    def _is_valid(self, given: Any) -> bool:
        return bool(self.golden.valid(given))

    def _arm(self) -> None:
        if (now := time.monotonic()) - self.armed > 0.01:
            self.armed, self.cpu_when_armed = now, time.process_time()
            # This signal has no handler, so it also ends a call into C that never returns.
            signal.setitimer(signal.ITIMER_PROF, self.setup["cpu_seconds"])
            signal.setitimer(signal.ITIMER_REAL, self.setup["idle_seconds"], self.setup["idle_seconds"])

    def _wake(self, _number: int, frame: Any) -> None:
        """Stop a golden that waits. One that computes for long may only be on a busy machine."""
        used = time.process_time() - self.cpu_when_armed
        self.cpu_when_armed += used
        while frame and frame.f_code is not worker.answer.__code__:
            frame = frame.f_back
        if frame and used < self.setup["idle_seconds"] / 50:
            self.trace.most_steps = -1
            raise TooSlow


def serve(setup: dict[str, Any], requests: list[bytes], reply: worker.Reply) -> None:
    try:
        prober = Prober(setup)
    except BaseException as error:
        reply(json.dumps(worker.not_loaded(error)))
        return
    defines = [name for name in ("generate", "valid") if callable(vars(prober.golden).get(name))]
    reply(json.dumps({"defines": defines}))
    watch = worker.ImportWatch(setup)
    started, slow = time.monotonic(), 0
    for request in requests:
        try:
            line = worker.encode(prober.probe(request))
        except (TooSlow, ValueError, RecursionError):
            line = _SLOW
        if len(line) > setup["answer_bytes"] + 50 * len(request) or (
            len(line) > 4000 and _ENDLESS_NUMBER.search(line)
        ):
            line = _SLOW
        objection = watch.objection()
        reply(worker.encode(objection) if objection else line)
        slow += line == _SLOW
        if slow >= _SLOW_INPUTS or prober.armed - started > _SECONDS:
            break
    signal.setitimer(signal.ITIMER_REAL, 0)
    reply('{"paused": true}')


if __name__ == "__main__":
    worker.main(serve)
