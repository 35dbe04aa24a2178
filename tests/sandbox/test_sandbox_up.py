"""`sandbox-up`: what it refuses, when it is stale, and the skeletons that `scaffold` writes for it."""

import shutil

import pytest

from goldguard.core.errors import InputError
from goldguard.golden.authoring.scaffold import write_skeleton
from goldguard.golden.sandbox.database import sqlite
from goldguard.golden.stages.compare import compare
from goldguard.golden.stages.run import run_real
from tests.sandbox.fixtures import FIXTURE, TABLE, sandboxed
from tests.support.in_process import call
from tests.support.oracle import drift_of, statuses
from tests.support.scratch import REPOSITORY, Scratch

MARKS_ITS_RUN = "open('ran', 'w')"
ENDLESS = "with recursive n(i) as (select 1 union all select i from n) select max(i) from n;"


def refusal(project):
    with pytest.raises(InputError) as caught:
        drift_of(project)
    assert not (project.root / "ran").exists()
    return caught.value


def route(text):
    return "http_routes.json", f'[\n{{"path": "/"}},\n{{{text}}}]', 3


MALFORMED = [
    ("http_routes.json", "[\n{},]", 2, "not valid JSON"),
    ("http_routes.json", "", 1, "not valid JSON"),
    ("http_routes.json", "{}", 1, "list of routes"),
    ("http_routes.json", "[" * 100_000, 1, "nested"),
    (*route('"method": "GET"'), "no url and no path"),
    (*route('"path": "/", "staus": 200'), "Did you mean 'status'"),
    (*route('"path": "/", "status": "ok"'), "200 to 599"),
    (*route('"path": "users"'), "slash"),
    (*route('"url": "shop.test/"'), "http://"),
    (*route('"path": "/", "host": "https://shop.test"'), "not a host"),
    (*route('"path": "/", "method": "GET /"'), "not a method"),
    (*route('"path": "/a", "path": "/b"'), "twice"),
    (*route('"path": "/", "headers": {"A": "1\\r\\nB: 2"}'), "cannot be sent"),
    (*route('"path": "/", "response_file": "responses/../../../spec.md"'), "not under"),
    (*route('"path": "/", "response_file": "responses/none"'), "not a file"),
    ("http_expected_calls.json", '[{\n"methd": "GET"}]', 2, "Did you mean 'method'"),
    ("http_expected_calls.json", '[{"path": "/",\n"body": {"$any": "thing"}}]', 2, "$any"),
    ("db_expected.json", '{"t": [\n{},\n[1]]}', 3, "row must be"),
    ("db_expected.json", '{"t": [{\n"a": {"$regx": "x"}}]}', 2, "Did you mean '$regex'"),
    ("fs_expected/o.json", '{\n"a": {"$regex": "("}}', 2, "$regex"),
    ("schema.sql", f"{TABLE}\n-- a comment;\n\ncreate tabel u(a);", 4, "syntax error"),
    ("seed.sql", "insert into nowhere values (1)", 1, "no such table"),
    ("seed.sql", "select 1;\nattach 'ran' as outside; create table outside.t(a);", 2, "no ATTACH"),
    ("seed.sql", "vacuum into 'ran';", 1, "no ATTACH"),
    ("seed.sql", "pragma TEMP_STORE_DIRECTORY = '.';", 1, "no ATTACH"),
    ("seed.sql", ENDLESS, 1, "interrupted"),
    ("db_expected.jsn", "{}", None, "Rename it to db_expected.json"),
    ("Schema.SQL", "", None, "Rename it to schema.sql"),
    ("fs", "", None, "must be a folder"),
]


@pytest.mark.parametrize(("name", "content", "line", "words"), MALFORMED, ids=[case[3] for case in MALFORMED])
def test_a_malformed_fixture_is_refused_before_anything_runs(
    project, monkeypatch, name, content, line, words
):
    monkeypatch.setattr(sqlite, "SECONDS", 0.2)
    monkeypatch.chdir(project.root)
    error = refusal(sandboxed(project, MARKS_ITS_RUN, {name: content}))
    assert (error.path, error.line) == (project.root / FIXTURE / name, line)
    assert words in str(error)


@pytest.mark.parametrize(
    "vector",
    [
        {"fixture": "g"},
        {"fixture": "../fixtures/f"},
        {"fixture": "/tmp"},
        {"fixture": "."},
        {"absent": ["../x"]},
        {"absent": ["o"]},
        {"fixture": ..., "absent": ["a"]},
    ],
    ids=str,
)
def test_a_vector_that_misnames_its_sandbox_is_refused(project, vector):
    error = refusal(sandboxed(project, MARKS_ITS_RUN, {"fs_expected/o": ""}, **vector))
    assert (error.path.name, error.line) == ("vectors.yaml", 1)


@pytest.mark.parametrize(
    "script",
    [
        "ln -s $root/real.py fs/link",
        "ln -s ../../../spec.md fs/link",
        "ln -s . fs/here; ln -s here/.. fs/up",
        "ln -s $root/outside fs_expected",
        "ln -s $root/outside/schema.sql schema.sql",
        "cd ..; rm -r f; ln -s $root/outside f",
        "mkfifo fs/pipe",
        "mkfifo seed.sql",
    ],
)
def test_a_fixture_cannot_lead_outside_or_hold_a_pipe(project, script):
    sandboxed(project, MARKS_ITS_RUN, {"fs/a": ""}).write({"outside/schema.sql": TABLE})
    project.shell(f"root=$PWD; cd {FIXTURE}; {script}")
    assert refusal(project).path.is_relative_to(project.root / FIXTURE)


@pytest.mark.parametrize(
    "script", ["echo b > fs/a", "touch fs/new", "rm fs/a", "mkdir fs_expected", "touch seed.sql"]
)
def test_an_edited_fixture_makes_the_artifacts_stale(project, script):
    assert statuses(sandboxed(project, "", {"fs/a": ""})) == ["PASS"]
    project.shell(f"cd {FIXTURE}; {script}")
    for stage, remedy in ((run_real, "sandbox-up"), (compare, "sandbox-up|run-golden")):
        with project.workspace() as workspace, pytest.raises(InputError, match=f"(?s)stale.*({remedy})"):
            stage(workspace)


def test_the_stages_run_one_by_one(project):
    call(sandboxed(project, "", {"fs/a": "", "schema.sql": TABLE}), "extract", status=0)
    assert "goldguard sandbox-up" in call(project, "run-real", status=2).err
    assert call(project, "sandbox-up --json").json == {"fixtures": {"f": ["filesystem", "db"]}}
    project.shell("goldguard run-golden; goldguard run-real; goldguard compare --mode strict")


def test_scaffold_writes_skeletons_that_run_and_do_not_pass(project):
    sandboxed(project, "", {"schema.sql": TABLE}, output=..., side_effects=["db", "http", "filesystem"])
    created = call(project, "scaffold --json", status=0).json["created"]
    assert {f"{FIXTURE}/http_routes.json", f"{FIXTURE}/fs/.gitkeep"} <= set(created)
    assert project.read(f"{FIXTURE}/schema.sql") == TABLE
    assert statuses(project) == ["UNCHECKED"]
    assert write_skeleton(project.feature(), "f", ["sqlite", "files"]) == []


@pytest.mark.parametrize(("name", "kind"), [("../g", "db"), ("g", "email")])
def test_a_skeleton_needs_a_plain_name_and_a_known_kind(project, name, kind):
    with pytest.raises(InputError):
        write_skeleton(sandboxed(project, "", {}).feature(), name, [kind])


def test_the_rates_example_passes_and_its_planted_bug_does_not(tmp_path, isolated):
    example = Scratch(shutil.copytree(REPOSITORY / "examples/rates", tmp_path / "rates"))
    drift = call(example, "drift --mode strict --json", status=0).json
    assert (len(drift["criteria"]), drift["uncovered"]) == (13, [])
    planted = call(example, "drift --real-cmd 'python planted_bug.py' --vector lisbon-and-london --json")
    assert planted.json["vectors"][0]["match"] == "calls_mismatch"
