"""What every command that commits has in common."""

import pytest

from goldguard.core.errors import CheckFailed
from goldguard.guard.repository.transaction import transaction
from tests.support.cart import ANSWER, DOC, FIX, LOCK, TEST, Cart, answer_to

PERSON = {"TESTS_UNLOCKED": "1"}


@pytest.fixture(params=["lock", "amend --reason sum", "approve", f"review --answer {ANSWER}", "retire"])
def ready(request):
    """A project, a command that would commit there, and the files of its commits."""
    line = request.param
    command = line.split()[0]
    stages = {"lock": "cart", "approve": "amended", "review": "amended"}
    cart = request.getfixturevalue(stages.get(command, "locked"))
    if command == "amend":
        cart.edit(TEST, *FIX)
    if command == "review":
        cart.write({ANSWER: answer_to(cart.implement().review_packet())})
    return cart, line, [DOC, LOCK, TEST] if command in ("lock", "amend") else [LOCK]


def test_commit_hooks_can_be_met_or_skipped(ready, tmp_path):
    cart, line, files = ready
    before = cart.git_hook('grep -q "TAXI-[0-9]" "$1"', "commit-msg").snapshot()
    err = cart.call(line, 1, **PERSON).err
    assert "--message TEXT" in err
    assert "--no-verify" in err
    assert cart.snapshot() == before

    cart.shell("cp -a . ../twin")
    out = cart.call(f"{line} --message 'TAXI-7 fares'", 0, **PERSON).out
    assert cart.shell("git log -1 --format=%B") == "TAXI-7 fares"
    assert out.partition("Committed ")[2].split()[2:] == files

    has_json = line not in ("approve", "retire")
    ran = Cart(tmp_path.resolve() / "twin").call(f"{line} --no-verify {'--json' * has_json}", 0, **PERSON)
    assert ran.json["committed"] == files if has_json else LOCK in ran.out


def test_no_command_commits_during_a_bisect(ready):
    cart, line, _ = ready
    cart.shell("git bisect start")
    before = cart.snapshot()
    assert "bisect is in progress" in cart.call(line, 1, **PERSON).err
    assert cart.snapshot() == before


@pytest.mark.parametrize(
    ("start", "named"),
    [
        ("rebase main", "rebase"),
        ("rebase --apply main", "rebase"),
        ("-c sequence.editor='echo break >' rebase -i HEAD^", "rebase"),
        ("merge main", "merge"),
        ("cherry-pick main", "cherry-pick"),
        ("revert --no-commit HEAD", "revert"),
        ("format-patch -1 --stdout main | git am", "`git am`"),
    ],
)
def test_lock_refuses_in_the_middle_of_an_operation_before_it_runs_a_test(cart, start, named):
    for branch in ("main", "001-cart"):
        cart.shell(f"git checkout -q {branch}; echo {branch} >NOTES; git add NOTES; git commit -qm notes")
    cart.write({"conftest.py": "open('ran', 'w').close()\n"}).shell(f"git {start} || true")
    before = cart.snapshot()
    assert f"A {named} is in progress" in cart.call("lock", 1).err
    assert cart.snapshot() == before
    assert not (cart.root / "ran").exists()


def test_an_operation_stops_neither_a_check_nor_another_worktree(cart, tmp_path):
    cart.shell("git bisect start; git worktree add -q ../other; cp -r tests specs ../other")
    cart.call("lock --check", 0)
    Cart(tmp_path.resolve() / "other").call("lock", 0)


def test_what_git_ignores_is_never_committed(cart):
    before = cart.write({".git/info/exclude": ".env\n", "tests/.env": "KEY=made-up"}).snapshot()
    with pytest.raises(CheckFailed, match=r"git ignores tests/\.env"), transaction(cart.root) as change:
        change.commit([TEST, "tests/.env"], "ours")
    assert cart.snapshot() == before


def test_a_tracked_file_is_not_ignored_whatever_the_rules_say(cart):
    cart.write({".git/info/exclude": "unit/\n", "tests/unit/test_smoke.py": ""})
    with transaction(cart.root) as change:
        change.commit(["tests/unit/test_smoke.py"], "ours")
    assert change.committed == {"tests/unit/test_smoke.py"}


def test_a_file_that_holds_a_secret_is_committed_only_by_the_user(cart):
    secret = "hk_madeup_9Qz4Lw81XvB2"
    cart.shell("echo .env >> .git/info/exclude")
    cart.write(
        {".env": f"HOOK_TOKEN=`{secret}`\n", TEST: cart.read(TEST) + f"\nHEADER = 'Bearer {secret}'\n"}
    )
    before = cart.snapshot()
    said = cart.call("lock", 1).err
    assert f"{TEST} holds the value of HOOK_TOKEN" in said
    assert (secret in said, cart.snapshot()) == (False, before)
    cart.commit()
    cart.call("lock", 0)
