"""The driver: the one confined process that starts a target and plays a scenario's steps on it.

stdin holds the set-up, then the steps. It replies with a line when it runs, one when the target has started,
and one for each step, so that goldguard's limits count for each of these. It stops at the first failure.
"""

import json
import os
import signal
import sys
from collections.abc import Iterator

from goldguard.core.child import REPLY_VARIABLE
from goldguard.golden.comparison.matchers import BadMatcher
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.model.records import Outcome
from goldguard.golden.playing.players import Command, Object, Player, Setup
from goldguard.golden.playing.session import Session
from goldguard.golden.steps.actions import COMMAND, SERVICE, Step


def _player(setup: Setup) -> Player:
    if setup["kind"] == SERVICE:
        from goldguard.golden.playing.service import Service

        return Service(setup)
    return Command(setup) if setup["kind"] == COMMAND else Object(setup)


def _replies(setup: Setup, steps: list[Step]) -> Iterator[Outcome]:
    player, session = _player(setup), Session(setup["kind"], Tolerance.of(setup["tolerance"]))
    yield {}
    try:
        started = player.start()
    except OSError as error:
        started = {"fault": f"could not start '{setup['command'][0]}': {error.strerror}"}
    yield started
    if started:
        return
    for step in steps:
        if session.leaves_out(step):
            yield {"left_out": True}
            if step["made"]["changes"]:
                return
            continue
        reply = player.play(session.action(step), "output" in step)
        wanted = {"content-type", *map(str.lower, step.get("reply_headers", ()))}
        if "headers" in reply:
            reply["headers"] = {name: text for name, text in reply["headers"].items() if name in wanted}
        try:
            has_passed = session.finding(step, reply).status == "PASS"
        except BadMatcher:
            has_passed = False
        yield reply
        if not has_passed:
            return
    if setup["has_state_checked"]:
        player.stop()


def main() -> None:
    setup, steps = map(json.loads, sys.stdin.buffer.read().splitlines())
    sys.path += setup["import_path"]
    descriptor = int(os.environ.pop(REPLY_VARIABLE))
    # A program that signals its own group on the way out must not take the driver along.
    signal.signal(signal.SIGTERM, lambda *_: None)
    with open(descriptor, "w", buffering=1) as pipe:
        for reply in _replies(setup, steps):
            pipe.write(json.dumps(reply) + "\n")
    os._exit(0)
