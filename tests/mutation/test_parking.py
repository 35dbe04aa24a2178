"""All three tools on the example: a weak suite leaves a survivor, which a strong one kills."""

import re
import shutil

import pytest

from tests.mutation.tools import STRYKER, mutant_with, mutation
from tests.support import node
from tests.support.scratch import FEATURE, REPOSITORY
from tests.support.tools import needs

EXAMPLE = REPOSITORY / "examples/parking"
PYTHON_TESTS = """from parking.fee import quote


def total(exit):
    return quote({"entry": "2026-03-14T08:30", "exit": f"2026-03-14T{exit}"})["total_cents"]


def test_drop_off_is_free():
    assert total("08:40") == 0
    assert total("08:45") == 0
"""
# The code, its line about the grace period, that line as a mutant has it, and the tests.
LANGUAGES = {
    "mutmut": ("parking/fee.py", "<= GRACE_MINUTES", "minutes < GRACE_MINUTES", "tests/test_fee.py"),
    "gremlins": ("go/fee.go", "<= gracePeriod", "length < gracePeriod", "go/fee_test.go"),
    "Stryker": ("node/parking.js", "<= GRACE_MINUTES", "start < GRACE_MINUTES", "node/parking.test.js"),
}


@pytest.mark.parametrize(
    "tool",
    [
        "mutmut",
        pytest.param("gremlins", marks=needs("go")),
        pytest.param("Stryker", marks=needs("node", "npm")),
    ],
)
def test_a_strong_suite_kills_what_a_weak_one_leaves(project, request, tool):
    code, boundary, mutated, tests = LANGUAGES[tool]
    folder = code.partition("/")[0]
    shutil.copytree(EXAMPLE / folder, project.root / folder, ignore=shutil.ignore_patterns("node_modules"))
    project.write({f"{FEATURE}/spec.md": "# Parking\n", ".gitignore": "node_modules/\n__pycache__/\n"})
    if tool == "mutmut":
        project.write({tests: PYTHON_TESTS})
    elif tool == "gremlins":
        request.getfixturevalue("gremlins")
    else:
        node.provide(project.root / folder, STRYKER)
    right, strong = project.read(code), project.read(tests)
    project.write({code: right.replace(boundary, "<= 0")}).commit()
    project.write({code: right, tests: re.sub(r'.*"08:45".*\n', "", strong)})

    weak = mutation(project, "--base HEAD")
    assert weak["tools"] == [tool]
    assert len({mutant["line"] for mutant in weak["mutants"]}) == 1
    assert mutant_with(weak, mutated)["status"] == "survived"
    project.write({tests: strong})
    assert mutant_with(mutation(project, "--base HEAD"), mutated)["status"] == "killed"
