"""Where nothing says what a run must leave, it must leave things as they were, and use its routes."""

import pytest

from tests.sandbox.fixtures import CALLER, IN_FS, USERS, golden_doing, judged, sql

FILES = {"fs/in.txt": "data"}
TABLES = {"schema.sql": "create table t(a); create table log(a);", "seed.sql": "insert into log values (1);"}
ROUTES = {"http_routes.json": [USERS]}
T_IS_EMPTY = {"db_expected.json": {"t": []}}

CASES = {
    "file-read": (IN_FS + "open('in.txt').read()", FILES, []),
    "file-removed": (IN_FS + "os.remove('in.txt')", FILES, ["fs/in.txt"]),
    "file-changed": (IN_FS + "open('in.txt', 'w').write('x')", FILES, ["fs/in.txt:1"]),
    "file-added": (IN_FS + "open('new', 'w')", FILES, ["fs/new"]),
    "table-read": (sql("select * from log;"), TABLES, []),
    "row-changed": (sql("update log set a = 2;"), TABLES, ["db.log"]),
    "table-dropped": (sql("drop table t;"), TABLES, ["db.t"]),
    "empty-table-added": (sql("create table u(a);"), TABLES, []),
    "table-added": (sql("create table u as select 1;"), TABLES, ["db.u"]),
    "other-table-emptied": (sql("delete from log;"), TABLES | T_IS_EMPTY, ["db.log"]),
    "free-table": (sql("delete from log;"), TABLES | {"db_expected.json": {"LOG": {"$any": "rows"}}}, []),
    "other-kind": (IN_FS + "os.remove('in.txt')", FILES | TABLES | T_IS_EMPTY, ["fs/in.txt"]),
    "route-called": (CALLER + "call('GET', '/users')", ROUTES, []),
    "no-route-called": ("", ROUTES, ["http"]),
    "no-call-expected": ("", ROUTES | {"http_expected_calls.json": []}, []),
}


@pytest.mark.parametrize(("code", "fixture", "unstated"), CASES.values(), ids=CASES)
def test_an_effect_that_nothing_states_is_unchecked(project, code, fixture, unstated):
    result = judged(project, code, fixture)
    assert result["status"] == ("UNCHECKED" if unstated else "PASS")
    assert [difference["path"] for difference in result.get("differences", [])] == unstated
    assert not unstated or "expected" in result["reason"]


def test_an_ignored_file_may_change(project):
    assert judged(project, IN_FS + "open('a.log', 'w')", FILES, ignore=["*.log"])["status"] == "PASS"


def test_a_wrong_answer_still_fails(project):
    assert judged(project, "", ROUTES, answer="'wrong'")["status"] == "FAIL"


def test_using_a_fixture_as_usual_proves_nothing_by_itself(project):
    assert (
        judged(project, CALLER + "call('GET', '/users')", FILES | ROUTES, output=...)["status"] == "UNCHECKED"
    )


@pytest.mark.parametrize(("script", "status"), [("insert into log values (2);", "PASS"), ("", "UNCHECKED")])
def test_the_golden_speaks_for_the_tables_that_are_not_named(project, script, status):
    gold = golden_doing(sql("insert into log values (2);"))
    assert judged(project, sql(script), TABLES | T_IS_EMPTY, gold=gold)["status"] == status
