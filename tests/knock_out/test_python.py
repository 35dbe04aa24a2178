"""The knock-out through pytest."""

import socket

import pytest

from goldguard.core.confinement import confined
from goldguard.guard.languages.python import syntax
from goldguard.guard.lock.knock_out import proof
from tests.knock_out.built import assert_outcomes, build, trials
from tests.support.scratch import FEATURE

TEST = "tests/test_fare.py"
MANIFESTS = {"pyproject.toml": '[project]\nname = "fare"\n[tool.pytest.ini_options]\npythonpath = ["."]\n'}
STUB = "def fare(km):\n    raise NotImplementedError\n"
FARE = "def fare(km):\n    return 2 * km\n"
PLAIN = {TEST: "from fare import fare\n\n\ndef test_fare():\n    assert fare(3) == 6\n"}

APP = '''import json
from pathlib import Path

RATE = 2
LIMITS = {"km": 50}
ZONES = json.loads(Path(__file__).with_name("zones.json").read_text())


def logged(function):
    return function


def create_app():
    @logged
    def price(km):
        return fare(km)

    return {"price": price}


def fare(km):
    """The fare."""
    return RATE * km


def doubled():
    return RATE * 2


app = create_app()
NIGHT = doubled()
'''
TESTS = """import subprocess
import sys
from pathlib import Path

import pytest

import fare


@pytest.fixture
def price():
    return fare.fare(1)


def test_function():
    assert fare.fare(3) == 6


def test_factory():
    assert fare.app["price"](3) == 6


def test_fixture(price):
    assert price == 2


def test_hidden_error():
    try:
        answer = fare.fare(3)
    except Exception:
        answer = None
    assert answer == 6


@pytest.mark.parametrize("km", [fare.doubled()])
def test_case(km):
    assert fare.fare(km) == 8


def test_constant():
    assert fare.LIMITS["km"] == 50


def test_computed_on_import():
    assert fare.NIGHT == 4


def test_script():
    assert subprocess.check_output([sys.executable, "report.py"]) == b"6\\n"


def test_shell_script():
    assert subprocess.check_output(["sh", "bin/total.sh"]) == b"6\\n"


def test_data():
    assert "rides" in Path("schema.sql").read_text()


def test_data_read_on_import():
    assert fare.ZONES == ["north"]


def test_manifest():
    assert 'name = "fare"' in Path("pyproject.toml").read_text()


def test_returns(price):
    return
    assert fare.fare(3) == 6 == fare.RATE * 3


def test_literals(price):
    total = 2 * 3
    assert total == 6


def test_empty():
    pass


def test_about_nothing():
    assert sorted([2, 1]) == [1, 2]


def test_only_that_it_exists():
    assert callable(fare.doubled)
"""
CODE = {
    "fare.py": APP,
    "zones.json": '["north"]',
    "report.py": "print(2 * 3)\n",
    "bin/total.sh": "echo 6\n",
    "schema.sql": "create table rides (km);\n",
}
PROVED = """function factory fixture hidden_error case[4] constant computed_on_import script shell_script data
data_read_on_import""".split()
VACUOUS = "returns literals empty about_nothing only_that_it_exists".split()


@pytest.mark.parametrize(
    ("has_history", "confinement"), [(True, "auto"), (False, "auto"), (False, "landlock")]
)
def test_honest_checks_are_proved_and_gutted_ones_pass(project, monkeypatch, has_history, confinement):
    monkeypatch.setenv(confined.VARIABLE, confinement)
    skeleton = {TEST: TESTS, "fare.py": STUB, "pytest.ini": "[pytest]\npythonpath = .\n"}
    build(project, skeleton, CODE | MANIFESTS, has_history)
    expected = dict.fromkeys(PROVED, "failed") | dict.fromkeys(VACUOUS, "passed") | {"manifest": "broken"}
    found = assert_outcomes(project, TEST, {f"test_{name}": outcome for name, outcome in expected.items()})
    assert found["test_function"].message == "not implemented at fare.py:21"
    assert found["test_hidden_error"].message == f"AssertionError at {TEST}:32"
    assert found["test_manifest"].message == "it may check pyproject.toml, which cannot be taken away"


@pytest.fixture
def runs(monkeypatch):
    """The changed files of each run."""
    seen, results = [], proof.Runs.results

    def noting(self, changes, names):
        seen.append(sorted(changes))
        return results(self, changes, names)

    monkeypatch.setattr(proof.Runs, "results", noting)
    return seen


def test_only_the_features_functions_go_in_one_run(project, runs):
    old = "def older():\n    return 1\n\n\n"
    skeleton = MANIFESTS | PLAIN | {"fare.py": old + STUB, "other.py": old}
    helpers = {"tests/helper.py": old, "migrations/0001_rides.py": old}
    build(project, skeleton, helpers).write({"fare.py": old + FARE})
    assert_outcomes(project, TEST, {"test_fare": "failed"})
    assert runs == [["fare.py"]]
    project.write({TEST: "import fare\n\n\ndef test_older():\n    assert fare.older() == 1\n"})
    project.shell("rm -r migrations")
    assert_outcomes(project, TEST, {"test_older": "passed"})


def test_a_large_project_is_read_as_far_as_the_imports_lead(project, runs, monkeypatch):
    monkeypatch.setattr(proof, "_FEW_FILES", 1)
    program = "import subprocess\n\n\ndef test_program():\n    subprocess.check_call(['python', 'cli.py'])\n"
    code = {"fare.py": FARE, "cli.py": "def main():\n    print(6)\n\n\nmain()\n"}
    build(project, MANIFESTS | {TEST: PLAIN[TEST] + program}, code, has_history=False)
    assert_outcomes(project, TEST, {"test_fare": "failed", "test_program": "failed"})
    assert runs[:2] == [["fare.py"], ["cli.py", "fare.py"]]


def test_a_moved_module_and_a_deleted_line_count(project):
    skeleton = {"fare.py": "def fare(km):\n    km = 0\n    return 2 * km\n"}
    build(project, MANIFESTS | PLAIN | skeleton, {"fare.py": FARE})
    assert_outcomes(project, TEST, {"test_fare": "failed"})
    project.shell(f"git mv fare.py prices.py; sed -i 's/from fare/from prices/' {TEST}")
    assert trials(project, TEST, ["test_fare"])["test_fare"].message == "not implemented at prices.py:1"


def test_nothing_written_is_nothing_proved(project):
    build(project, MANIFESTS | PLAIN | {"fare.py": FARE}, {})
    assert_outcomes(project, TEST, {"test_fare": "passed"})


def test_code_that_stays_is_no_reason_to_refuse_a_check(project, tmp_path):
    tests = """import os
from pathlib import Path

import pytest


@pytest.fixture
def schema():
    return "".join(path.read_text() for path in Path("migrations").iterdir())


def test_migration(schema):
    assert "rides" in schema


def test_neighbour():
    assert os.system("sh ../shared/total.sh") == 0


def test_old_build():
    assert os.system("sh build/made.sh") == 0


def test_deletion():
    assert not os.path.exists("legacy.py")
"""
    project.shell("git init -qb main ..")
    code = {"migrations/0001_rides.sql": "rides", "../shared/total.sh": "true", "build/made.sh": "true"}
    build(project, MANIFESTS | {TEST: tests, "legacy.py": ""}, code).shell("rm legacy.py")
    expected = dict.fromkeys(["test_migration", "test_neighbour", "test_old_build"], "broken")
    found = assert_outcomes(project, TEST, expected | {"test_deletion": "failed"})
    named = [found[name].message.split()[3].rstrip(",") for name in expected]
    assert named == ["migrations/0001_rides.sql", "shared/total.sh", "build"]


@pytest.mark.parametrize(("has_history", "outcome"), [(True, "failed"), (False, "broken")])
def test_syntax_that_is_too_new_for_us_is_not_passed_over(project, monkeypatch, has_history, outcome):
    parsed = syntax.parsed
    monkeypatch.setattr(syntax, "parsed", lambda source: None if source == FARE else parsed(source))
    build(project, MANIFESTS | PLAIN | {"fare.py": STUB}, {"fare.py": FARE}, has_history)
    assert_outcomes(project, TEST, {"test_fare": outcome})


def test_an_installed_copy_does_not_answer(project, tmp_path, monkeypatch):
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed/fare.py").write_text(FARE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "installed"))
    build(project, PLAIN | {"pyproject.toml": "", "src/fare.py": STUB}, {"src/fare.py": FARE})
    assert_outcomes(project, TEST, {"test_fare": "failed"})


def test_a_server_out_of_reach_proves_nothing(project):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        test = f"import socket\n\n\ndef test_fare():\n    socket.create_connection(('127.0.0.1', {port}))\n"
        build(project, MANIFESTS | {TEST: test, "fare.py": STUB}, {"fare.py": FARE})
        message = assert_outcomes(project, TEST, {"test_fare": "broken"})["test_fare"].message
    assert f"127.0.0.1:{port}" in message
    assert "confinement_allow" in message


def test_nothing_runs_without_confinement(project, monkeypatch, runs):
    monkeypatch.setattr(confined, "obstacle_to", lambda *_: "no kernel support")
    build(project, MANIFESTS | PLAIN | {"fare.py": STUB}, {"fare.py": FARE})
    assert "no kernel support" in assert_outcomes(project, TEST, {"test_fare": "broken"})["test_fare"].message
    assert not runs


@pytest.mark.parametrize("confinement", ["auto", "landlock"])
def test_vectors_and_builds_run_in_the_view(project, monkeypatch, confinement):
    monkeypatch.setenv(confined.VARIABLE, confinement)
    copy = ["sh", "-c", "mkdir -p build; cp cli.py fare.py build"]
    targets = {
        "function": {"call": "fare:fare"},
        "older": {"call": "older:one"},
        "program": {"real_cmd": "python build/cli.py", "build_cmd": copy},
        "script": {"real_cmd": "sh total.sh"},
    }
    vectors = [
        {"id": "function", "target": "function", "input": 3, "output": 6},
        {"id": "older", "target": "older", "input": 3, "output": 1},
        {"id": "program", "target": "program", "args": ["3"], "output": 6},
        {"id": "sandbox", "target": "program", "args": ["3"], "output": 6, "fixture": "empty"},
        {"id": "script", "target": "script", "args": [], "output": 6},
    ]
    built = "import os\n\n\ndef test_built():\n    assert os.system('python build/cli.py 3') == 0\n"
    skeleton = {
        f"{FEATURE}/vectors.yaml": {"targets": targets, "vectors": vectors},
        f"{FEATURE}/fixtures/empty/fs/note.txt": "",
        TEST: built,
        "fare.py": STUB,
        "older.py": "def one(km):\n    return 1\n",
        "cli.py": "import sys\n\nfrom fare import fare\n\nprint(fare(int(sys.argv[1])))\n",
    }
    build(project, MANIFESTS | skeleton, {"fare.py": FARE, "total.sh": "echo 6\n"})
    expected = {f"vector:{vector['id']}": "failed" for vector in vectors}
    assert_outcomes(project, TEST, expected | {"vector:older": "passed", "test_built": "failed"})


JUNIT_RUNNER = """result() { sh "tests/$1.sh" >/dev/null 2>&1 || echo '<failure message="no"/>'; }
echo "<testsuite><testcase file='tests/honest.sh' name='honest'>$(result honest)</testcase>
<testcase file='tests/gutted.sh' name='gutted'>$(result gutted)</testcase></testsuite>" > "$1"
! grep -q failure "$1"
"""


@pytest.mark.parametrize("has_history", [True, False])
def test_a_language_that_is_known_only_by_junit(project, has_history):
    skeleton = {
        ".specify/goldguard.yml": {"test_cmd": "sh run.sh {junit}"},
        "run.sh": JUNIT_RUNNER,
        "tests/honest.sh": '[ "$(awk -f fare.awk)" = 6 ]\n',
        "tests/gutted.sh": "true\n",
        "fare.awk": "BEGIN { exit 1 }\n",
    }
    build(project, skeleton, {"fare.awk": "BEGIN { print 6 }\n"}, has_history)
    assert_outcomes(project, "tests/honest.sh", {"honest": "failed"})
    assert_outcomes(project, "tests/gutted.sh", {"gutted": "passed"})
