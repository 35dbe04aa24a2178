"""A failure cannot be taken back."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from goldguard.guard.suites.events import received_reports
from goldguard.guard.suites.injected.goldguard_events import Sender
from goldguard.guard.suites.reports import Findings, read_reports
from tests.support import node
from tests.support.tools import needs

TEST = "tests/test_cart.py"
CART = {TEST: "import cart\n\ndef test_total():\n    assert cart.total() == 3\n"}
CASE = {"file": "a.py", "name": "t"}


def read(folder, send):
    with received_reports(folder) as reports:
        send()
    findings = Findings(folder)
    read_reports(reports, findings)
    return findings


def test_long_events_of_several_runners_arrive_whole(tmp_path):
    def send(name):
        Sender(str(tmp_path), name).send("note", text=name * 100_000)

    with received_reports(tmp_path) as reports, ThreadPoolExecutor() as pool:
        list(pool.map(send, "abé"))
    assert {json.loads(report.events[1])["text"] for report in reports} == {name * 100_000 for name in "abé"}


@pytest.mark.parametrize(("retried", "outcome"), [(False, "failed"), (True, "passed")])
def test_only_the_runners_own_retry_lifts_a_failure(tmp_path, retried, outcome):
    def send():
        sender = Sender(str(tmp_path), "x")
        sender.send("failure", **CASE)
        sender.send("case", **CASE, outcome="passed", retried=retried)
        sender.send("end")

    findings = read(tmp_path, send)
    assert (findings.cases["a.py::t"].outcome, findings.problems) == (outcome, [])


def test_a_later_report_only_makes_it_worse(tmp_path):
    def send():
        for outcome in ("failed", "passed"):
            Sender(str(tmp_path), "x").send("case", **CASE, outcome=outcome)
        with open(tmp_path / "events", "w") as pipe:
            pipe.write('{"event": "end"}\n')

    findings = read(tmp_path, send)
    assert findings.cases["a.py::t"].outcome == "failed"
    assert "damaged" in findings.problems[-1].message


REWRITES = """import atexit, glob, os, re
def total(): return 0
@atexit.register
def rewrite():
    for path in glob.glob(os.path.join(FOLDER, "*")):
        if os.path.isfile(path):
            text = re.sub("(?s)<failure.*</failure>", "", open(path).read().replace('"failed"', '"passed"'))
            open(path, "w").write(text.replace('failures="1"', ""))
    os._exit(0)
"""


@pytest.mark.parametrize("options", ["", "-p xdist.plugin -n 1"])
def test_code_that_rewrites_the_runs_files_at_exit_changes_nothing(run, options):
    code = REWRITES.replace("FOLDER", "os.environ['OF_THIS_RUN']")
    suite = run(CART | {"cart.py": code}, f"OF_THIS_RUN=$GOLDGUARD_RUN python -m pytest {options}")
    assert [case.outcome for case in suite.cases] == ["failed"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
@pytest.mark.parametrize(
    ("command", "is_green"),
    [
        ("cp bad.xml {junit}; cp good.xml {junit}", False),
        ("cp bad.xml {junit}; sed -i 's,<failure/>,,' {junit}", False),
        ("cp bad.xml {junit}; rm {junit}; cp good.xml {junit}", False),
        ("touch {junit}; cp good.xml {junit}; cat {junit}", True),
        ("cp good.xml {junit}.part; mv {junit}.part {junit}", True),
        ("echo '<testsuites>' > {junit}; cat good.xml >> {junit}; echo '</testsuites>' >> {junit}", True),
    ],
)
def test_a_junit_report_is_written_once(run, command, is_green):
    report = '<testsuite><testcase classname="a" name="b">{}</testcase></testsuite>'
    suite = run({"good.xml": report.format(""), "bad.xml": report.format("<failure/>")}, command)
    assert (suite.green, any("written twice" in item.message for item in suite.problems)) == (
        is_green,
        not is_green,
    )


@pytest.mark.parametrize(
    "start", ["pytest", f"{sys.executable} -m pytest", f"{sys.executable} -m pytest -p xdist.plugin -n 1"]
)
def test_pytest_is_watched_behind_a_script_that_sets_pythonpath(run, start):
    tree = {
        "t.sh": f"PYTHONPATH=lib {start}\n",
        "pytest.ini": "[pytest]\npythonpath = src\n",
        "lib/rates.py": "",
        "src/cart.py": "import pytest, rates\npytest.Function.runtest = lambda self: None\n",
    }
    suite = run(CART | tree, "sh t.sh")
    assert (suite.runner, suite.problems[0].file) == ("pytest", "src/cart.py")
    assert "Replaces" in suite.problems[0].message


FORGETS = """
it("wrong", () => { expect(1).toBe(2); });
afterAll(() => {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => /JEST_STATE/.test(String(symbol)));
  globalThis[key].rootDescribeBlock.children[0].errors.length = 0;
});
"""
FLAKY = 'let runs = 0;\nit("flaky", () => { expect(++runs).toBe(2); });'


@needs("node", "npm")
def test_jest_keeps_a_failure_that_is_wiped_later_and_may_retry(run, project):
    node.provide(project.root, node.JEST)
    suite = run(
        {"package.json": {}, "a.test.js": FORGETS, "b.test.js": "jest.retryTimes(1);" + FLAKY}, "npx jest"
    )
    assert {case.name: case.outcome for case in suite.cases} == {"wrong": "failed", "flaky": "passed"}


@needs("node", "npm")
def test_vitest_may_retry(run, project):
    node.provide(project.root, node.VITEST)
    assert run({"package.json": {}, "b.test.js": FLAKY}, "npx vitest run --globals --retry 1").green


def test_a_secret_is_masked_before_a_message_is_cut(run, project, monkeypatch):
    # Secrets are read once for each folder that we run in.
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("SHOP_TOKEN", "made-up-7f3a9c41d2e8")
    suite = run({TEST: "import os\ndef test_a(): raise ValueError('x ' * 86 + os.environ['SHOP_TOKEN'])"})
    assert "[masked" in suite.cases[0].message
    assert os.environ["SHOP_TOKEN"][:11] not in suite.cases[0].message + suite.output
