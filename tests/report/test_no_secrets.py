"""No secret is shown, committed, uploaded or sent, and masking changes no verdict."""

import json

import pytest

from tests.support.cart import FOLDER, ORACLE, QUICK, RIGHT, SETTINGS, TEST, TESTS
from tests.support.oracle import ARTIFACTS, demo, program

TOKEN = "made-up-7f3a9c41d2e8"
URL = "postgres://ann:tigerlily@db/shop"
ENV = {".env": f"DATABASE_URL={URL}\n", ".gitignore": ".env\n__pycache__/\n"}
SAID = f"os.environ['SHOP_TOKEN'] + ' ' + {URL[:18]!r} + {URL[18:]!r}"


def assert_clean(*texts):
    for text in texts:
        assert "7f3a" not in text
        assert "d2e8" not in text
        assert "tigerlily" not in text


@pytest.fixture(autouse=True)
def token(monkeypatch, isolated):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)


def test_a_failed_verdict_shows_no_secret(cart):
    test = "\n\ndef test_more():\n    import os\n    assert str(total([1])) == os.environ['SHOP_TOKEN'] * 3\n"
    cart.write(ORACLE | ENV).call("lock", 0)
    cart.write({"tests/unit/test_more.py": "from shop.cart import total\n" + test})
    cart.implement(f"import os\n\n\ndef total(prices):\n    raise KeyError({SAID})\n")
    shown = cart.call("verify --no-mutation", 1, GITHUB_ACTIONS="true")
    as_json = cart.call("verify --no-mutation --json", 1)
    cart.call("report --html r.html --junit r.xml --markdown r.md", 0)
    files = [f"{FOLDER}/verification.md", f"{FOLDER}/tasks.md", ".specify/goldguard/001-cart/drift-report.md"]
    texts = [shown.out, shown.err, as_json.out, *map(cart.read, [*files, "r.html", "r.xml", "r.md"])]
    assert_clean(*texts)
    assert all("masked SHOP_TOKEN" in text for text in texts)
    assert as_json.json["lock"]["digest"] == cart.call("verify-lock --json").json["digest"]


def test_the_reviewer_gets_no_secret(cart):
    tests = TESTS + f"\n\ndef teardown_module():\n    import os\n    print({SAID})\n"
    settings = cart.read(SETTINGS).replace(QUICK, "-s")
    cart.write({".env.production": "OLD_TOKEN=made-up-5b6c7d8e9f0a\n", SETTINGS: settings}).commit()
    cart.write({TEST: tests}).call("lock", 0)
    cart.write({".env.production": "OLD_TOKEN=\n"}).implement(f"{RIGHT}\nADDRESS = {URL!r}\n").verify()
    cart.call("review", 0)
    packet = cart.read(".specify/goldguard/001-cart/review-packet.md")
    assert_clean(packet)
    assert "5b6c7d8e" not in packet
    assert "[masked SHOP_TOKEN]" in packet


def test_shards_hold_no_secret_and_still_tell_two_secrets_apart(project):
    vectors = [{"id": "same", "input": "tigerlily"}, {"id": "other", "input": "waterlily"}]
    gold = f"def execute(x):\n    return {URL!r}\n"
    demo(project, "It works.", program("f'postgres://ann:{x}@db/shop'"), gold, vectors)
    project.goldguard("drift --shard 1/1", status=0)
    assert "lily" not in project.read(f"{ARTIFACTS}/shards/outcomes-1-of-1.jsonl")
    merged = project.goldguard("compare --json").json
    assert {result["id"]: result["status"] for result in merged["vectors"]} == {
        "same": "PASS",
        "other": "FAIL",
    }


def test_an_output_with_a_secret_is_not_offered_as_a_snapshot(project):
    demo(project, "It works.", program(SAID), vectors=[{"input": 1}], snapshot_mode="gated")
    [result] = project.goldguard("drift --json").json["vectors"]
    assert result["status"] == "UNCHECKED"
    assert "it holds a secret" in result["reason"]


def test_an_answer_with_a_secret_is_not_offered_as_a_pin(project):
    gold = f"import os\ndef execute(x):\n    return 0 if x == 1 else {SAID}\n"
    demo(
        project,
        "It works.",
        "def execute(x):\n    return 0\n",
        gold,
        [{"input": 1}],
        call="real:execute",
        fuzz=12,
    )
    [counterexample] = project.goldguard("drift --json").json["counterexamples"]
    assert "pin" not in counterexample
    assert_clean(json.dumps(counterexample))


def test_stored_results_hold_no_secret_for_a_later_report_to_show(locked_with_oracle, monkeypatch):
    cart = locked_with_oracle
    cart.implement(f"import os\n\n\ndef total(prices):\n    raise KeyError({SAID})\n").verify()
    monkeypatch.delenv("SHOP_TOKEN")
    shown = cart.goldguard("report --markdown - --html r.html --junit r.xml", status=0).out
    stored = [path.read_text() for path in cart.root.glob(".specify/goldguard/001-cart/*.json")]
    assert_clean(shown, cart.read("r.html"), cart.read("r.xml"), *stored)
    assert "masked SHOP_TOKEN" in shown
