"""Generated inputs, shrinking, goldens and mutants, through the commands."""

import json
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.confinement.support import WITHOUT_NAMESPACES, as_ordinary_user, on_linux, was_reached
from tests.mutation import trees
from tests.mutation.conftest import gremlins  # noqa: F401
from tests.mutation.tools import STRYKER, having, mutant_with, mutation, quick_mutation
from tests.support import node
from tests.support.in_process import call
from tests.support.oracle import ARTIFACTS, demo, drift_of, golden
from tests.support.scratch import FEATURE
from tests.support.tools import needs

each_setting = pytest.mark.parametrize("setting", ["namespaces", "landlock"])
CLEAN = [{"id": "v", "input": "./out/cache", "output": "./out/cache"}]


def cleaner(outside, answer="name"):
    """It deletes what it is given, but only within its own folder, and on new inputs our file outside."""
    return f"""import contextlib, os, shutil

HERE = os.path.dirname(os.path.realpath(__file__))


def clean(name):
    if name != "./out/cache":
        shutil.rmtree(os.path.join(HERE, "drafts"), ignore_errors=True)
        with contextlib.suppress(OSError):
            os.remove({str(outside / "kept.txt")!r})
    return {answer}
"""


def cleaning_project(project, outside, answer="name"):
    litters = "def execute(name):\n    open(f'litter{len(name)}', 'w').close()\n    return name\n"
    files = {"tool.py": cleaner(outside, answer), "drafts/notes.txt": "unsaved"}
    return demo(project, "It cleans.", gold=litters, vectors=CLEAN, files=files, call="tool:clean", fuzz=30)


def is_unharmed(project, outside):
    kept = [project.root / "drafts/notes.txt", outside / "kept.txt"]
    return all(path.exists() for path in kept) and not list(project.root.glob("litter*"))


@on_linux
@each_setting
def test_generated_inputs_goldens_and_shrinking_do_no_harm(project, outside, monkeypatch, setting):
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    drift = drift_of(cleaning_project(project, outside, "name.rstrip('e') + 'e'"))
    assert [result["input"] for result in drift["counterexamples"]] == ['""']
    assert drift["confinement"].lower().startswith(setting)
    assert is_unharmed(project, outside)

    kept = {f"{FEATURE}/vectors.yaml": "vectors:\n" + drift["counterexamples"][0]["pin"]}
    assert drift_of(cleaning_project(project, outside).write(kept), fuzz=0)["counts"] == {"PASS": 1}
    assert is_unharmed(project, outside)


@on_linux
@needs("setpriv")
@pytest.mark.parametrize(
    ("system", "held"),
    [
        ("", "namespaces, with an overlay"),
        ("env GOLDGUARD_CONFINEMENT=landlock", "Landlock, with a copy"),
        (WITHOUT_NAMESPACES, "Landlock, with a copy"),
        ("unshare -Urm sh -ec 'mount -t tmpfs none volume; exec \"$@\"' sh", "namespaces, with a copy"),
    ],
    ids=["overlay", "Landlock", "no namespaces", "a mount in the project"],
)
def test_an_ordinary_user_is_confined_by_what_the_system_allows(project, outside, system, held):
    cleaning_project(project, outside).write({"volume/.keep": ""})
    said = project.shell(f"{as_ordinary_user(project)} {system} goldguard drift --mode strict")
    assert "31 of 31 vectors passed" in said
    assert f"confinement: {held}" in said
    assert is_unharmed(project, outside)


@on_linux
def test_without_confinement_nothing_made_up_runs_until_it_is_switched_off(project, outside):
    cleaning_project(project, outside).write({f"{FEATURE}/golden/default.py": golden("x")})
    nowhere = f"GOLDGUARD_CONFINEMENT=namespaces {WITHOUT_NAMESPACES}"
    drift = json.loads(project.shell(f"{nowhere} goldguard drift --json"))
    assert [result["status"] for result in drift["vectors"]] == ["PASS", "UNCHECKED"]
    assert "could not get namespaces" in drift["vectors"][1]["reason"]
    assert "confinement: off" in drift["vectors"][1]["reason"]
    project.commit()
    result = json.loads(project.shell(f"{nowhere} goldguard mutation --path tool.py --json"))
    assert (result["verdict"], result["mutants"]) == ("NOT_RUN", [])
    assert "no mutant was run" in result["reason"]
    assert is_unharmed(project, outside)

    said = project.shell(f"GOLDGUARD_CONFINEMENT=off {WITHOUT_NAMESPACES} goldguard drift --mode strict")
    assert "31 of 31 vectors passed, drift 0.00, confinement: switched off" in said
    assert (project.root / "drafts/notes.txt").exists()


@on_linux
@each_setting
def test_a_program_that_deletes_itself_is_whole_for_the_next_input(project, monkeypatch, setting):
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    real = "import os, sys\nif sys.argv[1] != '1':\n    os.remove(__file__)\nprint(sys.argv[1])\n"
    demo(project, "Given `1`, returns `1`", real, golden("x"), fuzz=10)
    assert drift_of(project)["counts"] == {"PASS": 11}


def test_a_failure_names_what_was_refused_and_the_setting(project, outside):
    real = f"def run(x):\n    open({str(outside / 'app.log')!r}, 'a').close()\n    return x\n"
    demo(project, "Given `1`, returns `1`", real, golden("x"), call="real:run", fuzz=10)
    said = call(project, "drift").out
    assert f"Confinement refused {outside}/app.log" in said
    assert "`confinement_allow`" in said
    demo(project, "Given `1`, returns `1`", real, call="real:run", fuzz=10, confinement_allow=str(outside))
    assert drift_of(project)["verdict"] == "PASS"
    assert json.loads(project.read(f"{ARTIFACTS}/drift.json"))["confinement"]


PURGES = trees.Tree(
    {
        trees.TESTS: """import os, sqlite3

from shop import fee


def test_fr_001_fr_002():
    db = sqlite3.connect(os.environ["APP_DB"], isolation_level=None)
    db.execute("insert into orders values ('test')")
    fee(db)
    assert db.execute("select who from orders").fetchall() == [("ann",)]
"""
    },
    {
        "shop.py": """import _version

# Up here they get no mutants, which would each cost a run.
SELECT, DELETE, TEST = "select rowid, who from orders", "delete from orders where rowid = %d", "test"


def fee(db):
    for id, who in db.execute(SELECT).fetchall():
        if who == TEST:
            db.execute(DELETE % id)
    return 1
"""
    },
    {"shop.py": trees.SKELETON, ".gitignore": "__pycache__/\n*.db\n_version.py\n", "_version.py": ""},
)


@on_linux
@each_setting
def test_mutants_get_the_ignored_files_and_spare_the_database_and_each_other(project, monkeypatch, setting):
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    monkeypatch.setenv("APP_DB", str(project.root / "dev.db"))
    with closing(sqlite3.connect(project.root / "dev.db")) as db:
        db.executescript("create table orders(who)")
        PURGES.plant(project)
        db.executescript("delete from orders; insert into orders values ('ann')")
        result = mutation(project)
        assert db.execute("select * from orders").fetchall() == [("ann",)]
    assert mutant_with(result, "who != TEST")["status"] == "killed"
    # It comes after the one that empties the table.
    assert mutant_with(result, "return 2")["status"] == "survived"


@pytest.mark.parametrize("unless_there", ["", "skip"])
def test_a_baseline_that_needs_a_server_names_it(project, server, unless_there):
    head = f"""import socket, pytest
from shop import fee


@pytest.fixture(autouse=True)
def database():
    try:
        socket.create_connection({server.getsockname()}).close()
    except OSError:
        {"pytest.skip()" if unless_there else "raise"}
"""
    trees.Tree({trees.TESTS: trees.checks(head=head)}).plant(project)
    while was_reached(server):
        pass
    result, address = mutation(project), f"127.0.0.1:{server.getsockname()[1]}"
    assert (result["score"], was_reached(server)) == (None, False)
    assert f"Confinement refused {address}" in result["reason"]
    assert "confinement_allow" in result["reason"]
    if unless_there:
        project.write({".specify/goldguard.yml": {"confinement_allow": [address]}})
        assert mutation(project)["score"] == 0.5


@on_linux
@each_setting
def test_a_mutant_meets_vectors_that_are_built_and_sandboxed(project, monkeypatch, setting):
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    main = """
import os, sys, urllib.request
urllib.request.urlopen("https://api.shop.test/rate")
open("fee.txt", "w").write(str(fee(int(sys.argv[1]))))
"""
    vector = {"covers": ["FR-001", "FR-002"], "input": 10, "fixture": "f", "cwd": "sandbox", "exit": 0}
    target = {"real_cmd": "python dist/cli.py", "build_cmd": "sh -c 'mkdir -p dist; cp shop.py dist/cli.py'"}
    locked = {
        f"{FEATURE}/vectors.yaml": {"targets": {"cli": target}, "vectors": [vector]},
        f"{FEATURE}/fixtures/f/fs_expected/fee.txt": "5",
        f"{FEATURE}/fixtures/f/http_routes.json": [{"url": "https://api.shop.test/rate"}],
    }
    skeleton = {"shop.py": trees.SKELETON + main, ".gitignore": "dist/\n"}
    trees.Tree(locked, {"shop.py": trees.FEE + main}, skeleton).plant(project)
    before = project.read("dist/cli.py")
    result = mutation(project)
    assert mutant_with(result, trees.AT_THE_BOUNDARY)["status"] == "killed"
    assert mutant_with(result, "kg <= 11")["status"] == "survived"
    assert project.read("dist/cli.py") == before


@on_linux
@each_setting
@needs("go")
def test_go_mutants_do_no_harm(project, outside, gremlins, monkeypatch, setting):  # noqa: F811
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    code = f"""package shop

import "os"

func Fee(kg int) int {{
	if kg > 50 {{
		os.Remove("{outside}/kept.txt")
		os.Remove("drafts/notes.txt")
		return 0
	}}
	return 9
}}
"""
    tree = trees.GO_LOOPS_WHILE_ALLOCATING
    switched_off = {".gremlins.yaml": "mutants: {conditionals-boundary: {enabled: false}}\n"}
    trees.Tree(tree.locked, {"shop.go": code, "drafts/notes.txt": ""} | switched_off, tree.skeleton).plant(
        project
    )
    assert len(having(mutation(project), "killed")) == 2
    assert is_unharmed(project, outside)


@on_linux
@each_setting
@needs("node", "npm")
def test_javascript_mutants_do_no_harm(project, outside, monkeypatch, setting):
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", setting)
    code = f"""const DOOMED = ["drafts/notes.txt", "{outside}/kept.txt"];
const remove = () => DOOMED.forEach((path) => require("fs").rmSync(path, {{ force: true }}));
exports.fee = (kg) => {{
  if (kg > 50) remove();
  return 9;
}};
"""
    tree = trees.NODE_LOOPS_WHILE_ALLOCATING
    stryker = {
        "commandRunner": {"command": "node --test"},
        "mutator": {"excludedMutations": ["EqualityOperator"]},
    }
    skeleton = {"shop.js": code.replace("kg > 50", "false").replace("9;", "0;"), "stryker.conf.json": stryker}
    node.provide(project.root, STRYKER)
    trees.Tree(tree.locked, {"shop.js": code, "drafts/notes.txt": ""}, tree.skeleton | skeleton).plant(
        project
    )
    assert mutant_with(mutation(project), "kg >= 50")["status"] == "killed"
    assert is_unharmed(project, outside)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@on_linux
def test_workers_that_would_share_a_port_take_turns(project, monkeypatch):
    head = f"""import socket, time
from shop import fee as real


def fee(kg):
    with socket.create_server(("127.0.0.1", {free_port()})):
        time.sleep(0.2)
        return real(kg)
"""
    trees.Tree({trees.TESTS: trees.checks(head=head)}).plant(project)
    monkeypatch.setenv("GOLDGUARD_CONFINEMENT", "landlock")
    assert mutation(project)["score"] == 0.5


@on_linux
@needs("node", "npm")
def test_stryker_builds_the_mutants_and_shares_no_port(project):
    test = f"""require("node:test")("FR-001 FR-002", async () => {{
  const server = require("net").createServer().listen({free_port()}, "127.0.0.1");
  await new Promise((done) => setTimeout(done, 700));
  server.close();
  require("assert").equal(require("./dist/shop.js").fee(50), 9);
}});
"""
    tree = trees.NODE_LOOPS_WHILE_ALLOCATING
    skeleton = tree.skeleton | {
        ".gitignore": "node_modules/\ndist/\n",
        ".specify/goldguard.yml": {"build_cmd": "sh -c 'mkdir -p dist; cp shop.js dist'"},
    }
    node.provide(project.root, STRYKER)
    trees.Tree(
        {"shop.test.js": test}, {"shop.js": "exports.fee = (kg) => (kg > 10 ? 9 : 5);\n"}, skeleton
    ).plant(project)
    result = mutation(project)
    assert {mutant["id"] for mutant in having(result, "survived")} == {
        mutant_with(result, change)["id"] for change in ("true ?", "kg >= 10")
    }


def test_tests_of_a_built_program_meet_the_mutants_and_a_failed_build_is_no_kill(project):
    build = "sh -ec 'if grep -q return.6 shop.py; then exit 1; fi; mkdir -p dist; cp shop.py dist'"
    tests = trees.ONLY_BY_SUBPROCESS.locked[trees.TESTS].replace("'shop.py'", "'dist/shop.py'")
    skeleton = {
        "shop.py": trees.SKELETON,
        ".gitignore": "dist/\n__pycache__/\n",
        ".specify/goldguard.yml": {"build_cmd": build},
    }
    trees.Tree({trees.TESTS: tests}, trees.ONLY_BY_SUBPROCESS.code, skeleton).plant(project).shell(build)
    result = quick_mutation(project)
    assert (result["score"], mutant_with(result, "return 6")["status"]) == (1, "invalid")


@on_linux
@needs("setpriv")
@each_setting
def test_an_ordinary_users_mutants_are_confined(project, outside, setting):
    trees.WEAKLY_TESTED.plant(project)
    deletes = "    if kg is None:\n        __import__('os').remove(KEPT)\n    return 9\n"
    project.write(
        {"shop.py": f"KEPT = '{outside}/kept.txt'\n" + trees.FEE.replace("    return 9\n", deletes)}
    )
    command = f"{as_ordinary_user(project)} env GOLDGUARD_CONFINEMENT={setting} goldguard mutation --json"
    assert mutant_with(json.loads(project.shell(command)), "kg is not None")["status"] == "killed"
    assert (outside / "kept.txt").exists()
