from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.golden.comparison.values import DEFAULT_TOLERANCE
from goldguard.golden.sandbox.database import sqlite
from goldguard.golden.sandbox.database.rows import compare_tables
from tests.sandbox.fixtures import TABLE, judged, paths, sql

SEEDED = {"schema.sql": TABLE, "seed.sql": "begin; insert into t values (1, 'x;y'); -- left open;"}
ADD = "insert into t values (2, 'z');"

CASES = {
    "any-order": (ADD, {"t": [{"a": 2}, {"a": 1, "b": "x;y"}]}, []),
    "letter-case": ("", {"T": [{"A": 1.0}]}, []),
    "cell": (ADD, {"t": [{"a": 2, "b": "y"}, {"a": 1, "b": "x;y"}]}, ["db.t[0].b"]),
    "missing-row": ("", {"t": [{"a": 1}, {"a": 1}]}, ["db.t[0]"]),
    "extra-row": (ADD, {"t": [{"a": 1}]}, ["db.t"]),
    "not-emptied": ("", {"t": []}, ["db.t"]),
    "dropped": ("drop table t;", {"t": []}, ["db.t"]),
    "no-such-column": ("", {"t": [{"c": None}]}, ["db.t[0].c"]),
    "text-is-no-number": ("", {"t": [{"a": "1"}]}, ["db.t[0].a"]),
    "not-committed": ("begin;" + ADD, {"t": [{"a": 1}]}, []),
    "write-ahead-log": ("pragma journal_mode = wal;" + ADD, {"t": [{"a": 1}, {"a": 2}]}, []),
    "matchers": (ADD, {"t": [{"b": {"$any": "string"}}, {"b": {"$regex": "^x"}}]}, []),
    "blob-and-true": ("update t set b = x'00ff';", {"t": [{"a": True, "b": {"hex": "00ff"}}]}, []),
    "odd-name": ('create table "a""; drop" (n);', {'a"; drop': []}, []),
}


@pytest.mark.parametrize(("script", "expected", "differing"), CASES.values(), ids=CASES)
def test_rows_are_compared(project, script, expected, differing):
    result = judged(project, sql(script), SEEDED | {"db_expected.json": expected})
    assert [path.replace("[1]", "[0]") for path in paths(result)] == differing


def test_a_script_may_hold_triggers_and_come_from_windows(project):
    schema = (
        f"\ufeff{TABLE}\r\ncreate trigger c after insert on t begin\r\n update t set b = ';';\r\nend;\r\n"
    )
    fixture = {"schema.sql": schema, "db_expected.json": '\ufeff{\r\n\t"t": [{"b": ";"}]\r\n}'}
    assert paths(judged(project, sql(ADD), fixture)) == []


@pytest.mark.parametrize(
    "harm",
    [
        "os.remove(path)",
        "os.remove(path); os.mkfifo(path)",
        "os.mkfifo(path + '-journal')",
        "os.rename(path, 'moved.db'); os.symlink(os.path.abspath('moved.db'), path)",
        "open(path, 'w').write('no database' * 100)",
    ],
)
def test_a_ruined_database_fails(project, harm):
    code = f"path = os.environ['DATABASE_URL'].removeprefix('sqlite:///')\n{harm}"
    assert paths(judged(project, code, SEEDED | {"db_expected.json": {"t": [{"a": 1}]}})) == ["db"]


def test_an_endless_view_is_cut_short(project, monkeypatch):
    monkeypatch.setattr(sqlite, "SECONDS", 0.2)
    view = (
        "create view v as with recursive n(i) as (select 1 union all select i from n) select max(i) from n;"
    )
    assert paths(judged(project, sql(view), {"db_expected.json": {"v": []}})) == ["db"]


def test_one_wrong_row_among_thousands_with_matchers_is_found():
    expected = [{"at": {"$any": "number"}, "n": number} for number in range(5000)]
    actual = [{"at": -number, "n": number or -1} for number in reversed(range(5000))]
    comparison = compare_tables({"t": expected}, {"t": actual}, DEFAULT_TOLERANCE, whole=False)
    assert comparison.differences == [{"path": "db.t[0].n", "expected": "0", "actual": "-1"}]


ROWS = st.lists(st.tuples(st.sampled_from([0, 1, 1.0, "1", None]), st.sampled_from(["x", 2.5])), max_size=4)


@given(ROWS, ROWS, st.booleans())
def test_tables_agree_exactly_when_they_hold_the_same_rows(one, other, mirrored):
    other = one[::-1] if mirrored else other
    expected, actual = ({"t": [{"a": a, "b": b} for a, b in rows]} for rows in (one, other))
    comparison = compare_tables(expected, actual, DEFAULT_TOLERANCE, whole=True)
    assert (comparison.drift == 0) == (not comparison.differences) == (Counter(one) == Counter(other))
