"""Only a failure that may come from the code is red, and its proof holds no value."""

import socket

import pytest

from goldguard.core.project import Project
from goldguard.guard.suites.causes import Causes, Failure, is_from_a_stub
from tests.support import node
from tests.support.tools import needs


@pytest.fixture
def port():
    """A port of our own, on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield str(held.getsockname()[1])


def results(suite):
    return {case.name: case.cause if case.outcome == "failed" else case.outcome for case in suite.cases}


SHOP = """import socket
def total(): raise NotImplementedError
def connect(): socket.create_connection(("127.0.0.1", PORT))
"""
PYTHON = """import os, socket, pytest, shop
@pytest.fixture
def database(): shop.connect()
@pytest.fixture
def cart(): shop.total()
def test_wrong(): assert "hunter2" == "Connection refused"
def test_stub_in_a_fixture(cart): pass
def test_code_that_should_cope(): shop.connect()
def test_database(database): pass
def test_server(): socket.create_connection(("127.0.0.1", PORT))
def test_variable(): os.environ["NO_SUCH_VARIABLE"]
def test_program(): __import__("sub" "process").run(["no-such-program"])
def test_build(): __import__("sub" "process").run(["dist/shop"])
async def test_async(): pass
"""


def test_pytest(run, port):
    suite = run({"shop.py": SHOP.replace("PORT", port), "tests/test_a.py": PYTHON.replace("PORT", port)})
    assert results(suite) == {
        "test_wrong": "AssertionError at tests/test_a.py:6",
        "test_stub_in_a_fixture": "NotImplementedError at shop.py:2",
        "test_code_that_should_cope": "ConnectionRefusedError at shop.py:3",
        "test_build": "FileNotFoundError at tests/test_a.py:13",
        **{f"test_{name}": "broken" for name in ("database", "server", "variable", "program", "async")},
    }
    assert "cannot reach a server" in suite.cases[3].message


GO = """package shop

import ("net"; "os/exec"; "testing")

func TestWrong(t *testing.T) { t.Errorf("got hunter2, want connection refused") }
func TestStub(t *testing.T) { Total() }
func TestServer(t *testing.T) {
	t.Log("dialling")
	if _, err := net.Dial("tcp", "127.0.0.1:PORT"); err != nil { t.Fatal(err) }
}
func TestProgram(t *testing.T) { if _, err := exec.LookPath("no-such-program"); err != nil { t.Fatal(err) } }
func TestVariable(t *testing.T) { t.Fatal("DATABASE_URL is not set") }
"""


@needs("go")
def test_go(run, port):
    code = 'package shop\n\nfunc Total() int { panic("not implemented") }\n'
    tree = {"go.mod": "module m\n", "shop/shop.go": code, "shop/shop_test.go": GO.replace("PORT", port)}
    assert results(run(tree)) == {
        "TestWrong": "failure at shop/shop_test.go:5",
        "TestStub": "panic (not implemented) at shop/shop.go:3",
        **dict.fromkeys(["TestServer", "TestProgram", "TestVariable"], "broken"),
    }


SCRIPT = """const { total } = require("./shop.cjs");
it("wrong", () => require("assert").equal("hunter2", "ECONNREFUSED"));
it("stub", () => total());
it("socket", () => new Promise((_, no) => require("net").connect(PORT, "127.0.0.1").on("error", no)));
it("fetch", () => fetch("http://127.0.0.1:PORT"));
it("program", () => { require("child" + "_process").execFileSync("no-such-program"); });
"""


@needs("node", "npm")
@pytest.mark.parametrize(
    ("packages", "command", "head"),
    [
        (node.VITEST, "npx vitest run --globals", ""),
        (node.JEST, "npx jest", ""),
        (None, "node --test", 'const { it } = require("node:test");'),
    ],
    ids=["vitest", "jest", "node"],
)
def test_javascript(run, project, port, packages, command, head):
    if packages:
        node.provide(project.root, packages)
    code = 'exports.total = () => { throw new Error("not implemented"); };'
    tree = {"package.json": {}, "shop.cjs": code, "a.test.js": head + SCRIPT.replace("PORT", port)}
    found = results(run(tree, command))
    assert found.pop("wrong") in ("AssertionError at a.test.js:2", "failure at a.test.js:2")
    assert found == {
        "stub": "Error (not implemented) at shop.cjs:1",
        **dict.fromkeys(["socket", "fetch", "program"], "broken"),
    }


JUNIT = """<testsuite>
<testcase classname="CartTest" name="wrong">
<failure type="org.opentest4j.AssertionFailedError" message="hunter2">
  at org.junit.Assert.fail(Assert.java:89)
  at CartTest.wrong(CartTest.java:12)</failure></testcase>
<testcase classname="CartTest" name="plain"><failure message="hunter2" type="hunter2 is wrong"/></testcase>
<testcase classname="CartTest" name="down"><error type="java.lang.IllegalStateException" message="no context">
Caused by: java.net.ConnectException: Connection refused</error></testcase>
</testsuite>"""


def test_junit(run):
    assert results(run({"r.xml": JUNIT, "test/CartTest.java": ""}, "cp r.xml {junit}; exit 1")) == {
        "wrong": "AssertionFailedError at test/CartTest.java:12",
        "plain": "failure in test/CartTest.java",
        "down": "broken",
    }


def test_pytests_own_junit_report_has_the_innermost_place_last(run):
    tree = {"shop.py": SHOP, "test_a.py": "import shop\ndef test_a(): shop.total()"}
    suite = run(tree, "PYTEST_ADDOPTS= python -m pytest --junitxml={junit}")
    assert (suite.runner, results(suite)) == ("junit", {"test_a": "NotImplementedError at shop.py:2"})


@pytest.mark.parametrize(
    ("failure", "is_outside"),
    [
        (Failure("Error: connect ECONNREFUSED 127.0.0.1:3000"), False),
        (Failure("Error: connect ECONNREFUSED 127.0.0.1:5432", trace="shop.py:1"), True),
        (Failure("Error: BrowserType.launch: Executable doesn't exist at /x/chrome"), True),
        (Failure("RuntimeError: no pg_ctl", trace="/lib/plugin.py:1", in_setup=True), True),
        (Failure("RuntimeError: no table", trace="tests/conftest.py:1", in_setup=True), False),
    ],
)
def test_where_the_tests_start_a_server_it_may_be_the_skeleton_that_does_not_answer(
    project, failure, is_outside
):
    project.write({"shop.py": "", "tests/test_a.py": "", "tests/conftest.py": "import subprocess\n"})
    assert bool(Causes(Project(project.root)).of(failure, "tests/test_a.py").outside) == is_outside


@pytest.mark.parametrize(
    ("proof", "is_stub"),
    [
        ("red: NotImplementedError at shop.py:2", True),
        ("red: panic: not implemented", True),
        ("red: NotImplementedError at tests/conftest.py:2", False),
        ("red: RuntimeError at not_implemented.py:2", False),
        ("not proved", False),
    ],
)
def test_only_the_codes_own_stub_settles_a_proof(project, proof, is_stub):
    assert is_from_a_stub(Project(project.root), proof) == is_stub
