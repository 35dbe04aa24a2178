import tempfile

import pytest

REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="shop" failures="1">
<testcase classname="com.shop.CartTest" name="adds"/>
<testcase classname="com.shop.CartTest$Empty" name="totals"><failure message="expected 0"/></testcase>
<testcase file="./spec/cart_spec.rb" name="loads"><error type="LoadError">cannot load</error></testcase>
<testcase classname="cart" name="later"><skipped/></testcase>
<testcase classname="cart" name="off" status="notrun"/>
</testsuite></testsuites>"""
PASSING = '<testsuite><testcase classname="a" name="b"/></testsuite>'


@pytest.mark.parametrize("saved", [REPORT, "\ufeff" + REPORT.replace("\n", "\r\n")])
def test_any_runner_is_read_through_junit(run, saved):
    tree = {"r.xml": saved, "src/test/java/com/shop/CartTest.java": ""}
    suite = run(tree, "cp r.xml {junit}; exit 1")
    assert [(case.id, case.outcome) for case in suite.cases] == [
        ("src/test/java/com/shop/CartTest.java::adds", "passed"),
        ("src/test/java/com/shop/CartTest.java::Empty::totals", "failed"),
        ("spec/cart_spec.rb::loads", "broken"),
        ("cart::later", "skipped"),
        ("cart::off", "skipped"),
    ]
    assert suite.problems == []


@pytest.mark.parametrize(
    "command",
    ["cp r.xml {junit}", 'cp r.xml "{junit}"', "cp r.xml '{junit}'", "mkdir {junit}; cp r.xml {junit}/a.xml"],
)
def test_the_reports_path_stays_text(run, command, tmp_path, monkeypatch):
    folder = tmp_path / 'it\'s $(a) "b"'
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert run({"r.xml": PASSING}, command).green


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (PASSING[:-5], "cut off"),
        ("", "cut off"),
        ("<testsuite/>", "ran no tests"),
        (PASSING.replace("<testsuite>", '<testsuite errors="1">'), "counts failures"),
        (REPORT, "exited with 0"),
    ],
)
def test_a_doubtful_report_is_a_problem(run, report, message):
    assert message in run({"r.xml": report}, "cp r.xml {junit}").problems[0].message


def test_an_earlier_report_is_never_read(run):
    assert run({"r.xml": PASSING}, "cp r.xml {junit}").green
    assert not run({}, "true {junit}").green
