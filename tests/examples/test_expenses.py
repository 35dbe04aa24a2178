"""examples/expenses, as its README shows it."""

import json
import runpy
import shutil
import sys

import pytest

from goldguard.core.postgres import programs
from tests.support.scratch import REPOSITORY, Scratch
from tests.support.tools import needs

VECTORS = "specs/001-expense-reports/vectors.yaml"
# The SQLite tests need no PostgreSQL. They are as slow, though, so they too are left to `make test-all`.
SLOW = pytest.mark.skipif(False, reason="slow", toolchain=True)


@pytest.fixture
def expenses(tmp_path, isolated):
    ignore = shutil.ignore_patterns("goldguard", ".venv", "__pycache__")
    return Scratch(shutil.copytree(REPOSITORY / "examples/expenses", tmp_path / "expenses", ignore=ignore))


def files_of(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


def assert_caught_and_shrunk(result):
    authored = [vector["status"] for vector in result["vectors"] if vector["origin"] == "authored"]
    assert (result["verdict"], authored) == ("FAIL", ["PASS"] * 5)
    [shrunk] = result["counterexamples"]
    assert (shrunk["expected"], shrunk["actual"][:3]) == ("status 404", "200")
    sent = [" ".join(step["sent"].split()[:2]) for step in shrunk["exchange"]]
    assert sorted(sent) == [
        "GET /reports/1",
        "POST /reports",
        "POST /reports/1/submit",
        "POST /users",
        "POST /users",
    ]


@pytest.mark.parametrize(
    "database", [pytest.param("postgres", marks=needs("postgres")), pytest.param("sqlite", marks=SLOW)]
)
def test_the_example_passes(expenses, database):
    expenses.write({VECTORS: expenses.read(VECTORS).replace("database: postgres", f"database: {database}")})
    result = expenses.goldguard("drift --mode strict --json", status=0).json
    assert (result["verdict"], result["uncovered"]) == ("PASS", [])
    assert result["generated"]["api"]["scenarios"] > 0


@needs("postgres")
def test_the_planted_bug_is_caught_on_postgres_in_a_copy(expenses):
    before = files_of(expenses)
    ran = expenses.run(sys.executable, "planted_bug.py", "--json", "--mode", "strict", status=1)
    assert "sqlite" not in ran.err
    assert_caught_and_shrunk(ran.json)
    assert files_of(expenses) == before


@SLOW
def test_the_planted_bug_is_caught_on_sqlite_where_there_is_no_postgres(expenses, monkeypatch, capfd):
    monkeypatch.setattr(programs, "programs_folder", lambda: None)
    monkeypatch.delenv("GOLDGUARD_POSTGRES_URL", raising=False)
    monkeypatch.setattr(sys, "argv", ["planted_bug.py", "--json", "--seed", "1"])
    before = files_of(expenses)
    assert runpy.run_path(str(expenses.root / "planted_bug.py"))["main"]() == 0
    out, err = capfd.readouterr()
    assert "PostgreSQL was not found, so the copy has `database: sqlite`." in err
    assert_caught_and_shrunk(json.loads(out))
    assert files_of(expenses) == before


@SLOW
def test_sqlite_can_be_asked_for(expenses):
    options = ["--sqlite", "--mode", "strict", "--vector", "a-colleague-sees-nothing"]
    # With a server that cannot be used, only SQLite can pass.
    ran = expenses.run(sys.executable, "planted_bug.py", *options, status=0, GOLDGUARD_POSTGRES_URL="none")
    assert "You asked for SQLite" in ran.err
