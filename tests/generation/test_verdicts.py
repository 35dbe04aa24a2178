"""Generated inputs in a whole drift run: no false alarm, and no pass by silence."""

import shutil

import pytest

from goldguard.core.errors import InputError
from tests.support.in_process import call
from tests.support.oracle import demo, drift_of, golden
from tests.support.scratch import FEATURE, REPOSITORY
from tests.support.tools import needs


def passes(project, at_least=200, **options):
    drift = drift_of(project, **options)
    assert drift["verdict"] == "PASS", drift["counterexamples"] or drift["generated"]
    assert drift["generated"]["default"]["kept"] >= at_least
    return drift["generated"]["default"]


def test_the_order_of_a_float_sum_raises_no_alarm(function):
    real = (
        "import math\ndef execute(x):\n    return [math.fsum(x), round(math.fsum(x), 2), math.fsum(x) > 1]\n"
    )
    project = function("[sum(x), round(sum(x), 2), sum(x) > 1]", [1.5, 2.25], real=real)
    assert passes(project, 1500, fuzz=1500)["discards"]["rounding"] > 0


@needs("node")
def test_answers_that_javascript_cannot_hold_are_not_asked_of_it(function):
    project = function("x * x", 3, call="real.js:f", files={"real.js": "exports.f = (x) => x * x;"})
    assert passes(project)["discards"]["unportable"] > 0


def test_python_is_held_to_exact_integers(generated):
    assert max(outcome["value"] for _, outcome in generated("x * x", 3).cases) == 2**62


def test_inputs_that_strain_python_itself_are_not_asked_of_it(function):
    recursive = "def execute(n):\n    return 0 if n <= 0 else 1 + %s\n"
    passes(function(recursive % "execute(n - 1)", 3, real=recursive % "sum(execute(m) for m in [n - 1])"))
    printing = "import sys\nfor line in sys.stdin:\n    print(7 ** abs(int(line)))\n"
    project = function(
        "7 ** abs(x)",
        3,
        real_cmd="python main.py",
        input_method="lines",
        files={"main.py": printing},
        timeout=4,
    )
    passes(project)


def test_a_feature_with_only_a_golden_and_a_type_is_among_all(function):
    project = function("x", real="abs(x)", input_type="int", fuzz=20)
    assert call(project, "drift --all --json").json["features"]["001-demo"]["counts"]["FAIL"] > 0


def test_what_the_vectors_leave_open_stays_open(function):
    source = "import uuid\ndef execute(x):\n    return {'id': str(uuid.uuid4()), 'items': %s}\n"
    example = {
        "id": "v",
        "input": [2, 1],
        "output": {"id": {"$any": "uuid"}, "items": {"$unordered": [1, 2]}},
    }
    passes(function(source % "x", example, real=source % "sorted(x)"))
    assert drift_of(function(source % "x", example, real=source % "list(set(x))"))["verdict"] == "FAIL"


def test_bare_text_that_looks_like_json_is_still_text(project):
    echo = "import sys\nfor x in sys.stdin:\n    print(['true', '12', 'null', '[1]', 'no'][int(x) % 5])\n"
    words = golden("['true', '12', 'null', '[1]', 'no'][x % 5]")
    example = 'Given `4`, returns `"no"`'
    files = {"old.py": echo}
    passes(
        demo(
            project,
            example,
            words,
            files=files,
            call="real:execute",
            golden_cmd="python old.py",
            input_method="lines",
            fuzz=200,
        )
    )
    passes(demo(project, example, echo, words, input_method="lines", fuzz=200))


def test_a_golden_program_judges_generated_inputs_with_their_arguments(project):
    script = '[ "$1" = double ] && [ "$2" -ge %d ] && echo $(($2 * 2))'
    vectors = [{"args": ["double"], "input": 4}]
    settings = {"real_cmd": "sh new.sh", "golden_cmd": "sh old.sh", "fuzz": 12, "vectors": vectors}
    demo(project, "It doubles.", files={"old.sh": script % 0, "new.sh": script % -5}, **settings)
    assert passes(project, 12)["discards"]["exit status 1"] > 0
    [found] = drift_of(project.write({"new.sh": script % 1}))["counterexamples"]
    assert found["input"] == "args double, 0"


@pytest.mark.parametrize(
    ("vector", "reason"),
    [({"args": ["a"], "output": 1}, "no input to vary"), ({"input": 1, "fixture": "f"}, "side effects")],
)
def test_targets_that_cannot_take_generated_inputs_say_so_and_pass(project, vector, reason):
    demo(
        project, "It works.", "print(1)", golden("1"), [vector], {f"{FEATURE}/fixtures/f/fs/a": ""}, fuzz=200
    )
    assert reason in passes(project, 0)["skipped"]


@pytest.mark.parametrize(
    ("description", "reason"),
    [
        (("{'open sesame'[::-1]: 1}[x[::-1]]", "open sesame"), "took only 0 generated"),
        (("x",), "no vector or type"),
    ],
)
def test_a_golden_with_too_few_inputs_is_unchecked(function, description, reason):
    project = function(*description)
    drift = drift_of(project)
    [entry] = [result for result in drift["vectors"] if result["status"] != "PASS"]
    assert (drift["verdict"], entry["status"]) == ("FAIL", "UNCHECKED")
    assert reason in entry["reason"]
    assert "UNCHECKED" not in drift_of(project, fuzz=0)["counts"]


def test_a_small_domain_or_a_small_count_is_enough(function):
    assert passes(function("not x", True), 1)["kept"] == 1
    assert passes(function("x + 1", 1), 3, fuzz=3)["kept"] == 3


def test_a_bad_type_is_refused_with_its_line(project):
    demo(project, vectors="targets:\n  default:\n    input_type: list[itn]\n")
    with pytest.raises(
        InputError, match=r"vectors.yaml:3: input_type cannot be used: there is no type 'itn'"
    ):
        drift_of(project)


def test_the_parking_example_passes_on_generated_tickets(project):
    shutil.copytree(REPOSITORY / "examples/parking", project.root, dirs_exist_ok=True)
    project.write(
        {
            ".specify/goldguard.yml": "call: parking.fee:quote\n",
            "specs/001-parking-fee/vectors.yaml": "targets: {default: {errors: ValueError}}\n",
        }
    )
    passes(project)
