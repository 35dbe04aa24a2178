"""A report says PASS only where `verify` did, and a later `drift` hides no failure."""

from xml.etree import ElementTree

from tests.support.cart import LENIENT, ORACLE, RIGHT, SETTINGS


def headlines(cart, options=""):
    """The verdict that the Markdown and the HTML report open with."""
    cart.call(f"report --markdown r.md --html r.html --junit r.xml {options}", 0)
    in_title = cart.read("r.html").partition("<title>")[2].split()[0]
    return {cart.read("r.md").splitlines()[0].split()[-1], in_title}


def junit_cases(cart, outcome):
    return [
        case.get("name") for case in ElementTree.fromstring(cart.read("r.xml")).findall(f".//*[{outcome}]")
    ]


def test_a_later_drift_does_not_hide_a_failed_verdict(locked_with_oracle):
    cart = locked_with_oracle
    assert cart.implement(LENIENT).verify()["verdict"] == "FAIL"
    cart.call("drift --fuzz 0 --mode strict", 0)
    assert headlines(cart) == headlines(cart, "--all") == {"FAIL"}
    assert "tests" in junit_cases(cart, "failure")

    cart.implement(LENIENT + "# Changed, and still wrong.\n").call("drift --fuzz 0 --mode strict", 0)
    assert headlines(cart) == headlines(cart, "--all") == {"UNVERIFIED"}
    assert "verdict" in junit_cases(cart, "skipped")


def test_a_verdict_of_pass_stands_until_a_drift_fails(cart):
    cart.write(ORACLE | {SETTINGS: cart.read(SETTINGS).replace("fuzz: 30", "fuzz: 0")}).call("lock", 0)
    assert cart.implement(RIGHT.replace("sum(prices)", "sum(prices[:2])")).verify()["verdict"] == "PASS"
    cart.call("drift --mode strict", 0)
    assert headlines(cart) == {"PASS"}
    cart.call("drift --fuzz 30 --mode strict", 1)
    assert headlines(cart) == {"FAIL"}


def test_only_verify_can_excuse_a_feature(locked_with_oracle):
    cart = locked_with_oracle
    cart.implement().write({"README.md": "Hello\n"})
    cart.call("drift --changed --base HEAD", 0)
    assert headlines(cart, "--all") == {"UNVERIFIED"}
    cart.shell("rm r.md r.html r.xml")
    assert cart.verify("--changed --base HEAD")["left_out"] == ["001-cart"]
    assert headlines(cart, "--all") == {"PASS"}
