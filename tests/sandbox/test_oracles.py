"""What a sandboxed run is judged by: its fixture's expected state, the golden's state, or nothing."""

import pytest

from tests.sandbox.fixtures import CALLER, IN_FS, TABLE, USERS, golden_doing, judged, paths, sql

SEED = {"fs/a": "a", "schema.sql": TABLE, "http_routes.json": [{"path": "/users"}]}
ANY_ROWS = {"db_expected.json": {"t": {"$any": "rows"}}}


def work(text="+", row=1, token="t", body='{"a": 1, "b": 2}'):
    return (
        f"{CALLER}{IN_FS}open('a', 'a').write({text!r})\n"
        + sql(f"insert into t values (0, {row});")
        + f"call('POST', '/users', {body.encode()!r}, Token={token!r})\n"
    )


@pytest.mark.parametrize(
    ("code", "differing"),
    [
        (work(body='{"b":2,"a":1}'), []),
        (work(text="-"), ["fs/a:1"]),
        (work(row=2), ["db.t[0].b"]),
        (work() + sql("create table other(x);"), ["db.other"]),
        (work(token="u", body='{"a": 1}'), ["http[0].headers.token", "http[0].body.b"]),
    ],
    ids=["same", "file", "row", "table", "call"],
)
def test_with_no_expected_state_the_golden_s_counts(project, code, differing):
    assert paths(judged(project, code, SEED, gold=golden_doing(work()), output=...)) == differing


def test_the_golden_fills_in_only_the_kinds_that_the_fixture_leaves_open(project):
    fixture = SEED | {"db_expected.json": {"t": [{"a": 0}]}}
    assert paths(judged(project, work("-", row=2), fixture, gold=golden_doing(work()))) == ["fs/a:1"]


@pytest.mark.parametrize("gold", ["", "raise KeyError", CALLER + "call('GET', '/other')\n" + work()])
def test_a_golden_must_agree_with_the_expected_state(project, gold):
    result = judged(project, work(), SEED | {"fs_expected/a": "a+"}, gold=golden_doing(gold))
    assert result["status"] == "ERROR"
    assert result["match"].startswith("golden")


@pytest.mark.parametrize(
    ("code", "fixture", "vector", "status"),
    [
        (work(), SEED | ANY_ROWS | {"fs_expected/a": "a+"}, {}, "PASS"),
        ("", SEED | {"fs_expected/a": "a+"}, {}, "FAIL"),
        ("sys.exit(1)", SEED | {"fs_expected/a": "a"}, {}, "ERROR"),
        (work(), SEED, {}, "UNCHECKED"),
        ("", SEED | {"fs_expected/.gitkeep": ""}, {}, "UNCHECKED"),
        (work(), SEED | {"fs_expected/.gitkeep": ""}, {"output": "done"}, "FAIL"),
        (work(), SEED | {"db_expected.json": {}}, {}, "UNCHECKED"),
        (work(), SEED, {"output": "done"}, "UNCHECKED"),
        (work(), SEED | {"fs_expected/a": "a+"}, {"output": "other"}, "FAIL"),
        (work() + "sys.exit(3)", SEED | {"fs_expected/a": "a"}, {"exit": 3}, "FAIL"),
        (IN_FS, {}, {"output": "done", "fixture": ..., "side_effects": "Files"}, "PASS"),
        ("", SEED, {"output": "done", "side_effects": ["db", "email"]}, "UNSUPPORTED"),
        ("", SEED | {"kafka.json": []}, {"output": "done"}, "UNSUPPORTED"),
    ],
    ids=lambda value: value if value in ("PASS", "FAIL", "ERROR", "UNCHECKED", "UNSUPPORTED") else "",
)
def test_nothing_passes_by_silence(project, code, fixture, vector, status):
    assert judged(project, code, fixture, **{"output": ..., **vector})["status"] == status


def test_a_function_gets_a_sandbox(project):
    project.write({"shop.py": golden_doing(work().replace(IN_FS, ""))})
    fixture = SEED | ANY_ROWS | {"fs_expected/a": "a+", "http_expected_calls.json": [{"method": "POST"}]}
    assert paths(judged(project, "", fixture, cwd="sandbox", settings={"call": "shop:execute"})) == []


def test_a_silent_program_agrees_with_a_golden_that_returns_nothing(project):
    result = judged(project, work() + "sys.exit()", SEED, gold=golden_doing(work(), "None"), output=...)
    assert paths(result) == []


def test_answers_that_name_their_own_sandbox_agree(project):
    answer = "os.environ['GOLDEN_DEMO_FS_ROOT']"
    assert paths(judged(project, "", SEED, answer, golden_doing("", answer), output=...)) == []


def test_a_missing_call_points_at_clients_that_cannot_be_intercepted(project):
    result = judged(project, "", {"http_routes.json": [USERS], "http_expected_calls.json": [{}]})
    assert "ignores the proxy" in result["reason"]
