"""Many inputs in one process: a crash or a hang costs one vector, and many hangs a bounded time."""

import pytest

from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.batches import Subject, run_vectors
from goldguard.golden.runners.choice import real_runner
from tests.support.oracle import demo, drift_of
from tests.support.tools import needs

PYTHON = """import os, time
def f(x):
    print(x)
    x == 3 and os._exit(9)
    time.sleep(600 * (x == 6))
    return x * 2
"""
NODE = (
    "exports.f = async (x) => { console.log(x); x === 3 && process.exit(9); while (x === 6); return x * 2; };"
)
LINES = """import os, sys, time
out = open(1, "w", buffering=%d)
for line in sys.stdin:
    x = int(line)
    x == 3 and os._exit(9)
    time.sleep(600 * (x == 6))
    print(x * 2, file=out)
out.flush()
"""


def outcomes(project, files, count=9, jobs=2, allowed=9, **keys):
    feature = demo(project, files=files).feature()
    target = Target("default", **{"timeout": 1, **keys})
    vectors = [
        {"id": str(at), "target": "default", "origin": "generated", "input": at} for at in range(count)
    ]
    with (
        real_runner(feature, target) as runner,
        ConfinedSupervisor(confinement_of(feature.project), jobs) as supervisor,
    ):
        return list(run_vectors(vectors, {"default": Subject(runner, most_limits=allowed)}, supervisor))


def answers(outcomes):
    return [None if outcome.get("exit") else outcome.get("value") for outcome in outcomes]


@pytest.mark.parametrize(
    ("files", "keys"),
    [
        ({"lib.py": PYTHON}, {"call": "lib:f"}),
        pytest.param({"lib.js": NODE}, {"call": "lib.js:f"}, marks=needs("node")),
        ({"lib.py": LINES % 4096}, {"real_cmd": ["python", "lib.py"], "input_method": "lines"}),
    ],
    ids=["python", "node", "buffered lines"],
)
def test_a_crash_or_a_hang_costs_one_vector(project, files, keys):
    ran = outcomes(project, files, **keys)
    assert answers(ran) == [0, 2, 4, None, 8, 10, None, 14, 16]
    assert ran[6]["limit"] == "timeout"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("while read x; do echo $x; done", [0, 1, 2, 3, 4]),
        ("while read x; do printf '[\\n%s]\\n' $x; done", [[0], [1], [2], [3], [4]]),
        ("while read x; do echo $x; [ $x != 2 ] || exit 1; done", [0, 1, None, 3, 4]),
        ("n=0; while read x; do [ $((n += 1)) != 3 ] || exit 1; echo $x; done", [0, 1, None, 3, 4]),
    ],
    ids=["plain", "several lines", "right answer then failure", "fails only in company"],
)
def test_each_line_goes_to_its_own_vector(project, script, expected):
    assert (
        answers(outcomes(project, {"f.sh": script}, 5, real_cmd=["sh", "f.sh"], input_method="lines"))
        == expected
    )


def test_where_the_limits_end_a_run_does_not_depend_on_the_jobs(project):
    keys = {"count": 60, "allowed": 2, "real_cmd": ["sh", "f.sh"], "timeout": 0.7}
    files = {"f.sh": "[ $(($1 % 3)) = 2 ] && exec sleep 600; echo $1"}
    alone, together = (outcomes(project, files, jobs=jobs, **keys) for jobs in (1, 4))
    assert alone == together
    assert answers(alone[:6]) == [0, 1, None, 3, 4, None]
    assert all(outcome["not_run"] for outcome in alone[6:])


def test_inputs_that_were_not_run_never_pass(function, monkeypatch):
    monkeypatch.setattr("goldguard.golden.runners.batches._SECONDS_AT_LIMITS", 0)
    drift = drift_of(
        function(
            "x",
            5,
            real="import time\ndef execute(x):\n    time.sleep(600 * (x < 0))\n    return x\n",
            timeout=1,
        )
    )
    assert drift["counts"]["ERROR"] == 3
    assert drift["counts"]["UNCHECKED"] > 100
    assert [(found["input"], found["kind"]) for found in drift["counterexamples"]] == [
        ("-1", "limit: timeout")
    ]
