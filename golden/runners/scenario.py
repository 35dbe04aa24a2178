"""Running a scenario through the driver, and reading what it replied."""

import errno
import itertools
import json
import os
import socket
import sys
from dataclasses import replace

from goldguard.core.child import OWN_PORT_VARIABLE, Launch, Run
from goldguard.core.confinement.mechanisms import quick_start
from goldguard.golden.model.records import Outcome, Vector, has_state_checked
from goldguard.golden.model.targets import PORT_PLACEHOLDER, URL_PLACEHOLDER
from goldguard.golden.playing.players import Setup
from goldguard.golden.playing.programs import streams_of
from goldguard.golden.runners.runner import Runner, replies_of, unanswered, with_refusals

# Below the ports that the system hands out, so that no client takes one before its service does.
_PORTS = range(20_000, 32_000)
_turns = itertools.count(os.getpid() * 997)
_SHOWN = 6000


def play(runner: Runner, scenario: Vector, setup: Setup, run: Run) -> Outcome:
    """The scenario's outcome, with a reply for each step that it got to. A fault is the last of them."""
    target = runner.target
    setup = setup | {
        "kind": target.kind,
        "import_path": list(filter(os.path.isabs, sys.path)),
        "tolerance": scenario.get("tolerance", target.tolerance),
        "timeout": target.timeout,
        "output_mb": target.output_limit_mb,
        "has_state_checked": has_state_checked(scenario),
    }
    stdin = f"{json.dumps(setup)}\n{json.dumps(scenario['steps'])}".encode()
    # A reply's text may be in its line twice, and escaped.
    limits = replace(target.limits, output_mb=4 * target.output_limit_mb)
    finished = run(
        Launch(quick_start("goldguard.golden.playing.driver"), runner.cwd, runner.env, limits, stdin, "pipe")
    )
    lines: list[Outcome] = replies_of(finished)
    streams = streams_of(finished)
    outcome: Outcome = {"stdout": streams["stdout"][-_SHOWN:], "stderr": streams["stderr"][-_SHOWN:]}
    if len(lines) < 2 or lines[1]:
        fault = next(filter(None, lines), None) or unanswered(finished, " before it was ready")
        outcome = outcome | fault | {"unloaded": True, "replies": []}
    elif finished.fault or finished.status:
        outcome |= unanswered(finished)
        outcome["replies"] = [*lines[2:], {"fault": outcome["fault"]}]
    else:
        outcome["replies"] = lines[2:]
    if outcome["replies"] and "limit" in outcome["replies"][-1]:
        outcome["limit"] = outcome["replies"][-1]["limit"]
    return with_refusals([outcome], finished)[0]


def play_on_service(runner: Runner, scenario: Vector, setup: Setup, run: Run) -> Outcome:
    port, target = _free_port(), runner.target
    url = runner.env.get("DATABASE_URL", "")
    command = [
        word.replace(PORT_PLACEHOLDER, str(port)).replace(URL_PLACEHOLDER, url) for word in setup["command"]
    ]
    setup = setup | {"command": command, "port": port, "ready": target.ready}
    env = {**runner.env, **dict.fromkeys(("PORT", OWN_PORT_VARIABLE), str(port))}
    outcome = play(runner.moved(runner.cwd, env), scenario, setup, run)
    if outcome.get("unloaded") and outcome.get("limit") == "timeout":
        outcome["fault"] += f". It must listen on the port that it gets in PORT and as {PORT_PLACEHOLDER}"
        outcome["fault"] += f", and answer GET {target.ready} with a status below 400" if target.ready else ""
    # The driver may have knocked just as the service began to listen.
    outcome["refused"] = [
        address for address in outcome.get("refused", []) if not address.endswith(f":{port}")
    ]
    if target.contracts and not runner.is_golden:
        from goldguard.golden.contracts.checking import breaches

        for reply in outcome["replies"]:
            if "status" in reply and (found := breaches(runner.root, target.contracts, reply)):
                reply["breaches"] = found
                break
    return outcome


def _free_port() -> int:
    """A port that nothing has, and that no other scenario of this process is about to take."""
    while True:
        port = _PORTS[next(_turns) % len(_PORTS)]
        with socket.socket() as trial:
            try:
                trial.bind(("127.0.0.1", port))
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
                raise
        return port
