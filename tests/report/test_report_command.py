"""`goldguard report` beyond its locked acceptance tests."""

from xml.etree import ElementTree

from goldguard.report.comment import comment_markdown
from goldguard.report.junit import junit_xml
from goldguard.report.model import Report
from goldguard.report.page import html_page
from goldguard.verdict.checks.base import CheckResult
from tests.support.cart import FOLDER, MEMORISED, SETTINGS


def test_a_counterexample_is_shown_with_the_vector_that_pins_it(locked_with_oracle):
    cart = locked_with_oracle
    cart.implement(MEMORISED).verify()
    cart.call("report --html r.html --markdown r.md", 0)
    for report in (cart.read("r.html"), cart.read("r.md")):
        assert "PARTIAL" in report
        assert "target: total" in report


def test_a_report_inside_the_project_does_not_make_the_results_stale(locked):
    locked.implement()
    for options in ("", "--all"):
        locked.verify()
        locked.call(f"report --html r.html {options}", 0)
        locked.write({"r.html": "written anew"}).call("report --junit r.xml", 0)
    assert ElementTree.fromstring(locked.read("r.xml")).attrib["failures"] == "0"


def test_a_required_check_that_did_not_run_is_a_junit_failure(locked):
    locked.implement().write({SETTINGS: locked.read(SETTINGS) + "require: [review]\n"}).verify()
    locked.call("report --junit r.xml", 0)
    failed = ElementTree.fromstring(locked.read("r.xml")).findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["review"]


def test_all_refuses_a_feature_without_results_and_names_one_that_was_left_out(locked):
    locked.implement()
    assert "goldguard verify --feature 001-cart" in locked.call("report --all --markdown r.md", 2).err
    locked.write({"README.md": "Hello\n"})
    assert locked.verify("--changed --base HEAD")["left_out"] == ["001-cart"]
    locked.call("report --all --markdown r.md", 0)
    assert "001-cart: the changes cannot affect it" in locked.read("r.md")


def test_verify_annotates_the_spec_from_the_top_of_the_checkout(locked):
    ran = locked.call(
        "verify --check --json", 1, GITHUB_ACTIONS="true", GITHUB_WORKSPACE=str(locked.root.parent)
    )
    assert ran.json["verdict"] == "FAIL"
    assert f"::error file=cart/{FOLDER}/spec.md,line=11,title=FR-001 is MISSING::test " in ran.err


def test_a_new_source_file_makes_the_results_stale(locked):
    locked.implement().verify()
    assert "stale" in locked.write({"conftest.py": "x = 1\n"}).call("report --markdown r.md", 2).err


def test_every_format_keeps_the_caveats_of_a_feature_that_passed():
    checks = {"lock": CheckResult("PASS", "intact"), "drift": CheckResult("PASS", "1 value from a snapshot")}
    reports = [
        Report(name, "spec.md", "verify", "PASS", checks, [], lock_changes=["amended once"]) for name in "ab"
    ]
    for text in (comment_markdown(reports, "PASS"), junit_xml(reports), html_page(reports, "PASS")):
        assert (text.count("from a snapshot"), text.count("amended once")) == (2, 2)
