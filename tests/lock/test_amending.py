"""`amend`, `approve --amendments` and `retire`."""

import json
import os
import pty
import subprocess

import pytest

from tests.support.cart import DOC, FIX, FOLDER, LOCK, ORACLE, RIGHT, SPEC, TEST, TESTS, Cart, verdicts


def last_entry(cart):
    return json.loads(cart.read(LOCK))["history"][-1]


def test_an_amendment_is_committed_alone_listed_and_waits_for_acceptance(locked):
    locked.write({"shop/cart.py": "def total(prices):\n    return sum(prices)\n"})
    locked.edit(TEST, *FIX).call("amend --reason 'show the <sum>'", 0)
    assert locked.shell("git show --name-only --format=").split() == [DOC, LOCK, TEST]
    assert "## Amendments\n\n- " in locked.read(DOC)
    assert "show the \\<sum\\>" in locked.read(DOC)
    assert "needs_person" not in last_entry(locked)
    assert locked.implement().verify()["checks"]["lock"] == "FAIL"
    assert "for a person" in locked.call("approve --amendments", 2).err
    assert "+    assert total([900, 50]) == 900 + 50" in locked.approve().out
    assert locked.shell("git status --porcelain") == ""
    assert locked.verify()["verdict"] == "PASS"


@pytest.mark.parametrize(("typed", "status"), [(b"\n", 1), (b"y\n", 0)])
def test_on_a_terminal_a_person_is_asked(amended, typed, status):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = ["goldguard", "approve", "--amendments"]
    subprocess.run(command, cwd=amended.root, stdin=theirs, stderr=theirs, check=True, timeout=120)
    assert b"[y/N]" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    amended.call("verify-lock", status)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("total([]) == 0", "True", "test_nothing passes with the feature's code knocked out"),
        ("def test_nothing", "def nothing", "test_nothing would be lost"),
        ("def test_nothing", "@pytest.mark.skip\ndef test_nothing", "test_nothing is disabled"),
        ("import pytest", "import pytest(", TEST),
    ],
)
def test_it_refuses_to_weaken_even_once_the_code_exists(locked, old, new, words):
    before = locked.implement().edit(TEST, old, new).snapshot()
    assert words in locked.call("amend --reason tidy", 1).err
    assert locked.snapshot() == before


def test_an_excuse_cannot_be_added_for_a_test_that_was_red(locked):
    locked.edit(TEST, "total([]) == 0", "True").edit(
        DOC, "test_nothing |\n| FR-002", "test_nothing (already green: x) |\n| FR-002"
    )
    assert "It was red when it was locked" in locked.call("amend --reason tidy", 1).err


def test_a_vector_is_kept_red_and_not_lost(locked_with_oracle):
    cart = locked_with_oracle
    vectors = f"{FOLDER}/vectors.yaml"
    cart.implement().edit(vectors, "book-and-pen", "pair")
    assert "vector:book-and-pen would be lost" in cart.call("amend --reason name", 1).err
    cart.call("amend --rename book-and-pen pair", 0)
    cart.shell(f"rm -r {FOLDER}/golden")
    cart.edit(vectors, '"output": 950', '"raises": "NotImplementedError"')
    cart.call("amend --reason x", 0)
    cart.approve()
    # It is red today, and the knock-out shows later that only a stub satisfies it.
    stub = RIGHT.replace("    if", "    if prices == [900, 50]:\n        raise NotImplementedError\n    if")
    cart.write({TEST: cart.read(TEST).replace("[900, 50]", "[50, 900]")}).call("amend --reason order", 0)
    assert verdicts(cart.implement(stub).verify())["US1/AC1"] == "PARTIAL"


def test_nothing_to_amend_and_no_reason_are_refused(locked):
    assert "nothing to amend" in locked.call("amend --reason x", 1).err
    assert "needs its reason" in locked.edit(TEST, *FIX).call("amend", 2).err


@pytest.mark.parametrize(
    "history",
    [
        "git checkout -q main; git commit -qm x --allow-empty; git checkout -q -; git rebase -q main",
        "git checkout -q main; git merge -q --squash 001-cart; git commit -qm cart",
    ],
    ids=["rebase", "squash"],
)
def test_no_proof_needs_the_skeletons_commit(locked, history):
    locked.implement().shell(f"{history}; git clone -q --no-local --single-branch . ../clone")
    clone = Cart(locked.root.parent / "clone")
    assert "knocked out" in clone.edit(TEST, "total([]) == 0", "True").call("amend --reason x", 1).err
    clone.edit(TEST, "True", "not total([])").call("amend --reason sum", 0)
    assert "needs_person" not in last_entry(clone)


def test_a_changed_or_deleted_criterion_needs_a_person(locked):
    locked.edit(SPEC, "- **FR-002**: A negative price MUST be refused.\n", "").edit(SPEC, "nothing", "zero")
    locked.edit(DOC, f"| FR-002 | {TEST}::test_refusal |\n", "").write(
        {TEST: TESTS.partition("\n\ndef test_refusal")[0]}
    )
    locked.call("amend --reason 'refunds are allowed'", 0)
    assert last_entry(locked)["needs_person"] == ["FR-001 changed in the spec", "FR-002 changed in the spec"]
    assert locked.shell("git status --porcelain") == ""


@pytest.mark.parametrize("already_moved", [True, False])
def test_a_moved_folder(locked, already_moved):
    if already_moved:
        locked.shell("git mv tests/acceptance tests/e2e")
    locked.call("amend --rename tests/acceptance/ tests/e2e --reason layout", 0)
    assert "| FR-001 | tests/e2e/test_cart.py::test_nothing |" in locked.read(DOC)
    assert locked.shell("git status --porcelain") == ""
    locked.approve()
    assert locked.implement().verify()["verdict"] == "PASS"


def test_a_renamed_test_and_a_renumbered_feature(locked):
    locked.edit(TEST, "test_sum", "test_adds_up").shell(f"git mv {FOLDER} specs/004-cart")
    locked.call(f"amend --rename test_sum test_adds_up --rename {FOLDER} specs/004-cart", 0)
    locked.approve()
    result = locked.implement().verify("--all")
    assert (result["verdict"], list(result["features"])) == ("PASS", ["004-cart"])


def test_two_branches_that_both_amend_merge_with_one_more_amendment(locked):
    locked.shell("git branch other")
    locked.edit(TEST, *FIX).call("amend --reason ours", 0)
    locked.shell("git checkout -q other")
    locked.edit(TEST, "total([-1])", "total([5, -1])").call("amend --reason theirs", 0)
    locked.shell(f"git merge -q 001-cart || git checkout --ours {LOCK} {DOC}; git commit -qam merge")
    assert "as after a merge" in locked.lock_changes()
    locked.call("amend --reason merge", 0)
    locked.approve()
    assert locked.implement().verify("--base 001-cart")["verdict"] == "PASS"


def test_a_superseded_criterion_is_waived_once_a_person_agrees(locked):
    locked.implement("def total(prices):\n    return sum(prices)\n")
    locked.write({"specs/002-refunds/spec.md": "## Requirements\n\n- **FR-001**: A refund MUST count.\n"})
    locked.call("amend --supersede fr-002 --by 002-refunds", 0)
    assert last_entry(locked)["needs_person"] == ["FR-002 is superseded"]
    assert locked.verify()["verdict"] == "FAIL"
    locked.approve()
    result = locked.verify()
    assert (result["verdict"], verdicts(result)["FR-002"]) == ("PASS", "WAIVED")

    # Its old test still fails. That holds up neither another amendment nor the next lock.
    locked.edit(TEST, *FIX).call("amend --reason sum", 0)
    locked.write({"tests/test_refunds.py": "def test_fr001():\n    assert 0\n"}).call("lock --feature 002", 0)


@pytest.mark.parametrize("script", ["true", f"git rm -rq {FOLDER} {TEST}; git commit -qm gone"])
def test_a_retired_feature_is_free_and_out_of_all(locked, script):
    locked.shell(script)
    locked.call("retire --feature 001-cart", 2)
    locked.call("retire --feature 001-cart --reason unused", 0, TESTS_UNLOCKED="1")
    locked.shell(f"rm -f {TEST}")
    assert locked.call("verify-lock --all --json").json["features"] == {}
    assert "is retired" in locked.call("verify --feature 001-cart", 2).err


def test_a_superseded_criterions_vectors_must_go_with_it(cart):
    cart.write(ORACLE | {"specs/002-tax/spec.md": "- **FR-001**: Tax MUST be added.\n"}).call("lock", 0)
    assert (
        "book-and-pen checks only what is superseded"
        in cart.call("amend --supersede US1/AC1 --by 002", 1).err
    )


def test_a_move_is_pointed_to_rename(locked):
    locked.shell("git mv tests/acceptance tests/e2e")
    assert "--rename OLD NEW" in locked.call("verify-lock", 1).out


def test_a_rename_onto_another_test_would_lose_one(locked):
    locked.write({TEST: TESTS.partition("\n\ndef test_refusal")[0]})
    assert "be lost" in locked.call("amend --rename test_refusal test_sum", 1).err


def test_renaming_a_test_never_moves_code_of_that_name(locked):
    locked.write({"test_sum/notes.txt": "mine"}).commit()
    locked.edit(TEST, "test_sum", "test_adds").call("amend --rename test_sum test_adds", 0)
    assert locked.read("test_sum/notes.txt") == "mine"
