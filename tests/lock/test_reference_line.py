"""Features that speckit-guard locked: a `Reference:` line, and no lock.json."""

import pytest

from tests.support.cart import DOC, FIX, LENIENT, LOCK, TABLE, TEST, Cart, verdicts
from tests.support.tools import needs


@pytest.fixture
def legacy(cart):
    cart.write(
        {DOC: f"Référence : {cart.commit('test(001-cart): acceptance tests (red)')[:7]}\n\n{TABLE}"}
    ).commit()
    return cart


def listed_fix(cart, subject="test(001-cart): fix test_sum"):
    cart.edit(TEST, *FIX).write(
        {DOC: cart.read(DOC) + "\n## Amendments\n\n- test_sum shows the sum\n"}
    ).commit(subject)


def test_it_is_locked_from_that_commit(legacy):
    assert verdicts(legacy.implement(LENIENT).verify()) == {
        "US1/AC1": "OK",
        "FR-001": "OK",
        "FR-002": "MISSING",
    }
    legacy.write({DOC: legacy.read(DOC) + "\n## Not covered\n\n- FR-002: later\n"})
    assert verdicts(legacy.verify())["FR-002"] == "MISSING"
    assert legacy.implement().verify("--all")["verdict"] == "PASS"
    assert f"{TEST} was changed" in legacy.edit(TEST, *FIX).lock_changes()


@pytest.mark.parametrize("line", ["", "Reference: {head}"])
def test_the_line_cannot_be_dropped_or_moved(legacy, line):
    head = legacy.edit(TEST, *FIX).commit()
    legacy.write({DOC: f"{line.format(head=head)}\n\n{TABLE}"}).commit()
    assert "no longer has its `Reference:" in legacy.lock_changes("--all")


def test_its_amendment_commits_wait_for_acceptance_and_then_make_a_lock_file(legacy):
    listed_fix(legacy)
    check = legacy.call("verify-lock --json", 1).json
    assert (check["changes"], len(check["pending"])) == ([], 1)
    legacy.approve()
    assert (legacy.root / LOCK).exists()
    assert legacy.implement().verify()["verdict"] == "PASS"


def test_a_commit_that_is_no_amendment_is_not_carried_by_a_later_one(legacy):
    legacy.edit(TEST, "total([]) == 0", "True").commit("tidy")
    listed_fix(legacy)
    assert f"{TEST} was changed" in legacy.lock_changes()


def test_amend_gives_it_a_lock_file(legacy):
    legacy.implement().edit(TEST, *FIX).call("amend --reason sum", 0)
    legacy.approve()
    assert legacy.verify()["verdict"] == "PASS"


def test_with_the_commit_gone_it_fails_and_says_how_to_lock_again(legacy):
    legacy.implement().shell('git clone -q --depth 1 "file://$PWD" ../clone')
    clone = Cart(legacy.root.parent / "clone")
    assert "goldguard lock --again" in clone.lock_changes()
    clone.call("lock --again", 0, TESTS_UNLOCKED="1")
    assert clone.verify()["verdict"] == "PASS"


@needs("git-lfs")
def test_a_file_in_git_lfs_is_locked_by_its_content(cart):
    cart.shell("git lfs install --local; git lfs track '*.bin'; git add .gitattributes; git commit -qm lfs")
    reference = cart.write({"tests/prices.bin": "1"}).commit("test(001-cart): acceptance tests (red)")
    cart.write({DOC: f"Reference: {reference}\n\n{TABLE}"}).commit()
    assert cart.lock_changes() == ""
    assert "tests/prices.bin was changed" in cart.write({"tests/prices.bin": "2"}).lock_changes()
