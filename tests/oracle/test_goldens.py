"""The golden is optional, must agree with the spec, and never passes anything by being broken."""

import pytest

from goldguard.core.errors import InputError
from goldguard.golden.model.goldens import TEMPLATE
from tests.support.oracle import demo, golden, only_result, program, statuses
from tests.support.scratch import FEATURE

OPEN = [{"id": "v", "input": [4, 5]}]
REFUSING = "def execute(x):\n    raise ValueError\n"


def test_a_golden_judges_a_vector_without_an_expected_value(project):
    assert statuses(demo(project, "Prose.", gold=golden("sum(x)"), vectors=OPEN)) == ["PASS"]
    result = only_result(demo(project, "Prose.", program("0"), golden("sum(x)"), OPEN))
    assert (result["status"], result["expected"], result["actual"]) == ("FAIL", "9", "0")


def test_the_specs_value_outranks_the_golden(project):
    both_wrong = only_result(demo(project, real=program("7"), gold=golden("7")))
    assert both_wrong["status"] == "FAIL"
    assert "golden disagrees" in both_wrong["reason"]
    golden_wrong = only_result(demo(project, gold=golden("7")))
    assert (golden_wrong["status"], golden_wrong["match"]) == ("ERROR", "golden_mismatch")


@pytest.mark.parametrize(
    "source",
    [
        "",
        "def execute(x)\n    return 6\n",
        "def run(x):\n    return 6\n",
        "execute = 6\n",
        "def execute(x):\n    pass\n",
        "def execute(x):\n    raise NotImplementedError\n",
        "def execute(x):\n    raise SystemExit(0)\n",
        "import not_installed\n" + golden("6"),
        golden("6") + "import os\nos._exit(0)\n",
    ],
)
def test_a_broken_golden_is_an_error_though_the_code_is_right(project, source):
    assert statuses(demo(project, gold=source)) == ["ERROR"]


def test_an_untouched_template_is_no_golden(project):
    reformatted = TEMPLATE.read_text().replace("\n", "\r\n") + "# later\r\n"
    assert statuses(demo(project, gold=reformatted, vectors=OPEN)) == ["PASS", "UNCHECKED"]


def test_a_golden_may_not_borrow_the_code_under_test(project):
    borrowing = "def execute(x):\n    from lib import total\n    return total(x)\n"
    result = only_result(demo(project, gold=borrowing, files={"lib.py": "total = sum"}, call="lib:total"))
    assert "imports the code under test (lib.py)" in result["reason"]


def test_a_golden_may_use_helpers_and_leaves_no_bytecode(project):
    helper = {f"{FEATURE}/golden/_add.py": "add = sum"}
    assert statuses(demo(project, gold="from _add import add\n" + golden("add(x)"), files=helper)) == ["PASS"]
    assert not list(project.root.rglob("__pycache__"))


def test_a_golden_under_a_misspelt_name_is_refused(project):
    with pytest.raises(InputError, match="Did you mean 'default'"):
        statuses(demo(project, files={f"{FEATURE}/golden/defualt.py": golden("0")}))


@pytest.mark.parametrize(
    ("errors", "real", "status"),
    [
        (["ValueError"], "exit(1)", "PASS"),
        (["ValueError"], "print(0)", "FAIL"),
        (["KeyError"], "exit(1)", "ERROR"),
    ],
)
def test_a_declared_error_means_that_the_code_must_fail_too(project, errors, real, status):
    assert statuses(demo(project, "Prose.", real, REFUSING, OPEN, errors=errors)) == [status]


@pytest.mark.parametrize(("gold", "status"), [(REFUSING, "PASS"), (golden("0"), "ERROR")])
def test_a_golden_must_refuse_what_the_vector_expects_to_be_refused(project, gold, status):
    vectors = [{"input": 1, "exit": 2}]
    assert statuses(demo(project, "Prose.", "exit(2)", gold, vectors, errors="ValueError")) == [status]


@pytest.mark.parametrize(
    ("legacy", "status"),
    [(program("sum(x)"), "PASS"), (program("0"), "FAIL"), ("print(9); exit(1)", "ERROR")],
)
def test_a_known_good_program_as_the_golden(project, legacy, status):
    demo(project, "Prose.", vectors=OPEN, files={"old.py": legacy}, golden_cmd="python old.py")
    assert statuses(project) == [status]


def test_a_program_cannot_be_its_own_golden(project):
    with pytest.raises(InputError, match="could never differ"):
        statuses(demo(project, golden_cmd="python real.py"))


def test_a_misspelt_error_does_not_switch_the_refusals_off(project):
    with pytest.raises(InputError, match="Did you mean 'ValueError'"):
        statuses(demo(project, gold=golden("sum(x)"), errors=["ValueErorr"]))
    assert statuses(demo(project, gold=golden("sum(x)"), errors=["JSONDecodeError", "KeyError"])) == ["PASS"]


@pytest.mark.parametrize(
    ("said", "status"), [("Error: not implemented", "FAIL"), ("RangeError: too wide", "PASS")]
)
def test_a_skeleton_of_another_language_refuses_nothing(project, said, status):
    vectors = [*OPEN, {"id": "named", "input": 1, "raises": "RangeError"}]
    files = {"real.sh": f"echo {said} >&2; exit 1"}
    demo(
        project,
        "Prose.",
        gold=REFUSING,
        vectors=vectors,
        files=files,
        real_cmd="sh real.sh",
        errors="ValueError",
    )
    assert statuses(project) == [status, status]
