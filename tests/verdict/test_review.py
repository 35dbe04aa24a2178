"""The packet for a reviewer, and the answer that comes back."""

import json

import pytest

from tests.support.cart import ANSWER, FOLDER, LENIENT, RIGHT, SETTINGS, SPEC, answer_to, verdicts

REVIEWER = """
import json, re, sys
packet = sys.stdin.read()
ids = re.findall(r"^- \\*\\*(\\S+)\\*\\* \\(line", packet, re.M)
criteria = [{"id": name, "verdict": "OK", "evidence": ["shop/cart.py:1"], "reason": "x"} for name in ids]
answer = {"packet": re.search(r'"packet": "(\\w+)"', packet)[1], "criteria": criteria, "amendments": []}
print(json.dumps({"type": "result", "result": "Here:\\n```json\\n" + json.dumps(answer) + "\\n```"}))
"""


def give(cart, answer, status):
    return cart.write({ANSWER: answer}).call(f"review --answer {ANSWER}", status)


def test_the_packet_has_the_code_and_none_of_the_reasoning(locked):
    locked.write({"shop/cart.py": RIGHT, "NOTES.md": "trust-me", f"{FOLDER}/tasks.md": "trust-me"}).commit(
        "trust-me"
    )
    packet = locked.write({"shop/new.py": "uncommitted = 1\n", ".env": "KEY=trust-me"}).review_packet()
    for part in (
        "A negative price MUST be refused",
        "+    return sum(prices)",
        "+uncommitted = 1",
        "4 passed",
    ):
        assert part in packet
    assert "trust-me" not in packet


def test_it_needs_the_mechanical_results_first(locked):
    assert "Run `goldguard verify" in locked.call("review", 2).err


def test_a_review_lowers_and_never_raises(locked):
    give(locked, answer_to(locked.implement(LENIENT).review_packet(), FR001="PARTIAL"), 1)
    result = locked.verify()
    assert verdicts(result) == {"US1/AC1": "OK", "FR-001": "PARTIAL", "FR-002": "MISSING"}
    assert result["checks"]["review"] == "FAIL"


@pytest.mark.parametrize("change", [{"shop/cart.py": RIGHT + "# more\n"}, {"shop/extra.py": "x = 1\n"}])
def test_it_holds_only_for_the_code_that_it_judged(locked, change):
    answer = answer_to(locked.implement().review_packet())
    give(locked, answer, 0)
    assert locked.verify()["checks"]["review"] == "PASS"
    assert locked.write(change).verify()["checks"]["review"] == "NOT_RUN"
    assert "stale" in give(locked, answer, 2).err


def test_a_faulty_answer_is_refused(locked):
    good = answer_to(locked.implement().review_packet())
    first, *others = good["criteria"]
    for words, criteria in {
        "US1/AC1 has no verdict": others,
        "has 2 verdicts": [first, first, *others],
        "must be one of": [first | {"verdict": "FINE"}, *others],
        "which the lock does not": [first | {"verdict": "WAIVED"}, *others],
        "needs a reason, and evidence": [first | {"evidence": []}, *others],
        "cites 'shop/cart.py:99'": [first | {"evidence": ["shop/cart.py:99"]}, *others],
        "cites '../cart/../outside:1'": [first | {"evidence": ["../cart/../outside:1"]}, *others],
    }.items():
        assert words in give(locked, good | {"criteria": criteria}, 2).err
    assert "not JSON" in give(locked, "Looks good to me.", 2).err
    assert locked.verify()["checks"]["review"] == "NOT_RUN"


@pytest.mark.parametrize(("said", "verdict"), [("ACCEPT", "PASS"), ("REJECT", "FAIL")])
def test_the_reviewer_judges_an_amendment(amended, said, verdict):
    packet = amended.implement().review_packet()
    assert "+    assert total([900, 50]) == 900 + 50" in packet
    give(amended, answer_to(packet, said), int(verdict == "FAIL"))
    assert amended.shell("git status --porcelain") == ""
    result = amended.verify()
    assert (result["checks"]["lock"], result["checks"]["review"]) == (verdict, verdict)


def test_the_reviewer_cannot_accept_what_needs_a_person(locked):
    locked.implement().edit(SPEC, "nothing", "zero").call("amend --reason wording", 0)
    give(locked, answer_to(locked.review_packet()), 0)
    assert locked.verify()["checks"]["lock"] == "FAIL"


def test_review_cmd_runs_a_headless_reviewer(cart):
    cart.write({"reviewer.py": REVIEWER, SETTINGS: cart.read(SETTINGS) + "review_cmd: python reviewer.py\n"})
    cart.call("lock", 0)
    cart.implement().verify()
    assert json.loads(cart.call("review --json", 0).out)["verdict"] == "PASS"
    assert cart.verify()["checks"]["review"] == "PASS"


def test_objections_outlast_an_edit_that_is_not_code(locked):
    give(locked, answer_to(locked.write({"README.md": "a"}).implement().review_packet(), FR001="MISSING"), 1)
    assert locked.write({"README.md": "b"}).verify()["checks"]["review"] == "FAIL"
