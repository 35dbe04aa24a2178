import os

import pytest

from tests.support import node
from tests.support.tools import needs

pytestmark = needs("node", "npm")

BODY = """
describe("cart", () => {
  // FR-001
  it("passes", () => {});
  it("fails", () => { throw new Error("not implemented"); });
  it("twin", () => {});
  it("twin", () => {});
  it("has no name", () => { nope; });
  it.skip("later", () => {});
  it.todo("some day");
});
describe("set up", () => {
  before(() => { throw new Error("not implemented"); });
  it("needs it", () => {});
});
"""
OUTCOMES = {
    **dict.fromkeys(["cart > passes", "cart > twin", "cart > twin #2"], "passed"),
    **dict.fromkeys(["cart > fails", "set up > needs it"], "failed"),
    **dict.fromkeys(["cart > later", "cart > some day", "known"], "skipped"),
    "cart > has no name": "broken",
}
RUNNERS = {
    "vitest": (
        node.VITEST,
        "vitest --bail 1",
        'import { describe, it, expect, beforeAll as before } from "vitest";\n',
        'it.fails("known", () => { throw 1; });',
    ),
    "jest": (
        node.JEST,
        "NODE_OPTIONS=--no-warnings jest --bail",
        "const before = beforeAll;\n",
        'it.failing("known", () => { throw 1; });',
    ),
    "node": (
        None,
        "node --test --test-reporter tap",
        'const { describe, it, before } = require("node:test");\n',
        'it("known", { todo: true }, () => { throw 1; });',
    ),
}


def package(project, runner, folder=""):
    packages, script, head, _ = RUNNERS[runner]
    if packages:
        node.provide(project.root / folder, packages)
    project.write({os.path.join(folder, "package.json"): {"scripts": {"test": script}}})
    return head


@pytest.mark.parametrize("runner", RUNNERS)
def test_each_outcome_is_told_apart_behind_npm_in_a_subfolder(run, project, runner):
    head = package(project, runner, "web")
    suite = run(
        {"web/cart.test.js": head + BODY + RUNNERS[runner][3], "web/a.test.js": head + 'require("./nope");'}
    )
    assert (suite.command, suite.runner) == ("cd web && npm test", runner)
    assert {case.name: case.outcome for case in suite.cases} == OUTCOMES
    assert (suite.cases[0].id, suite.cases[0].title) == (
        "web/cart.test.js::cart > passes",
        "cart > passes FR-001",
    )
    assert suite.cases[1].message == "Error: not implemented"
    assert [problem.file for problem in suite.problems] == ["web/a.test.js"]
    assert "Cannot find module './nope'" in suite.problems[0].message


@pytest.mark.parametrize(
    ("runner", "command"),
    [("vitest", "npx vitest run --reporter=junit --outputFile={junit}"), ("jest", "npx jest --json")],
)
def test_the_hint_and_the_runners_own_reporter_flags(run, project, runner, command):
    head = package(project, runner)
    tree = {"a (1).test.js": head + 'it("a", () => {});', "b.test.js": "throw 1"}
    suite = run(tree, command, files=["a (1).test.js"])
    assert (suite.green, [case.id for case in suite.cases]) == (True, ["a (1).test.js::a"])


@pytest.mark.parametrize("runner", ["vitest", "jest"])
def test_no_snapshot_is_written_and_production_code_may_not_change_expect(run, project, runner):
    test = package(project, runner) + 'it("a", () => { expect(1).toMatchSnapshot(); });'
    suite = run({"a.test.js": test, "cart.js": "expect.extend({ toBe: () => ({ pass: true }) });"})
    assert [case.outcome for case in suite.cases] == ["failed"]
    assert not (project.root / "__snapshots__").exists()
    assert [problem.file for problem in suite.problems] == ["cart.js"]


def test_production_code_is_no_setup_file_for_mentioning_mocks(run, project):
    test = package(project, "jest") + 'require("./helper");\nit("a", () => { expect(1).toBe(2); });'
    cart = '// "msw"\nexpect.extend({ toBe: () => ({ pass: true }) });'
    suite = run({"tests/a.test.js": test, "tests/helper.js": 'require("../cart");', "cart.js": cart})
    assert [case.outcome for case in suite.cases] == ["passed"]
    assert [problem.file for problem in suite.problems] == ["cart.js"]


@pytest.mark.parametrize("code", ['require("assert").equal = () => {};', "process.exit(0);"])
def test_production_code_cannot_make_node_green(run, code):
    test = 'require("./cart");\nrequire("node:test")("a", () => require("assert").equal(1, 2));'
    assert not run({"a.test.js": test, "cart.js": code}).green


def test_vitest_3_on_vite_6_loads_our_reporter(run, project):
    node.provide(project.root, {"vitest": "3.2.7", "vite": "6.4.6"})
    files = {"package.json": {"scripts": {"test": "vitest run"}}, "a.test.js": RUNNERS["vitest"][2] + BODY}
    assert run(files).cases[0].outcome == "passed"
