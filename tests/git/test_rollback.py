"""A rollback takes back what is ours, and nothing else."""

import pytest

from goldguard.core.errors import CheckFailed
from goldguard.guard.repository.transaction import transaction
from tests.git.hooks import IN_SECOND_COMMIT
from tests.support.cart import DOC, LOCK, TABLE, TEST, TESTS


def kept(cart, name):
    [copy] = cart.root.glob(f".specify/goldguard/.replaced/*/{name}")
    return copy.read_text()


def give_up(cart, steps, root=""):
    def run():
        with transaction(cart.root / root) as change:
            steps(change)
            raise CheckFailed

    with pytest.raises(CheckFailed):
        run()


def test_a_commit_between_our_two_stays_and_the_feature_can_still_be_locked(cart):
    commits = "[ -e NOTES ] || { echo mine >NOTES; git add NOTES; git commit -qnm mine; }"
    cart.git_hook(commits, "post-commit").git_hook(f"! {IN_SECOND_COMMIT}")
    err = cart.call("lock", 1).err
    assert "stays, because other work builds on it" in err
    assert "Nothing was committed" not in err
    assert cart.shell("git log -1 --format=%s; git status --porcelain") == "mine"
    assert "Reference" not in cart.read(DOC)
    cart.call("lock --no-verify", 0)
    assert cart.implement().verify()["verdict"] == "PASS"


def test_a_commit_that_lands_while_the_hook_runs_stays(cart):
    cart.git_hook("git update-ref HEAD $(git commit-tree -p HEAD -m mine HEAD^{tree}); exit 1")
    before = cart.shell("git status --porcelain")
    assert "Nothing was committed" in cart.call("lock", 1).err
    assert cart.shell("git log -1 --format=%s") == "mine"
    assert cart.shell("git status --porcelain") == before


def test_no_other_branch_is_moved(cart):
    def steps(change):
        change.commit([TEST], "ours")
        cart.shell("git checkout -qb mine")

    give_up(cart, steps)
    assert cart.shell("git log -1 --format=%s mine") == "ours"


@pytest.mark.parametrize("root", ["", "tests"], ids=["top", "subfolder"])
def test_the_index_keeps_what_was_staged_before_and_meanwhile(cart, root):
    cart.write({"tests/staged": "1", "tests/announced": "1", "tests/restaged": "1", "tests/[n]ew": "1"})
    cart.shell("git add tests/staged; git add -N tests/announced; rm tests/unit/test_smoke.py")
    cart.write({"tests/staged": "2"})
    names = ["staged", "announced", "restaged", "[n]ew", "unit/test_smoke.py"]
    head = cart.shell("git rev-parse HEAD")

    def steps(change):
        change.commit([name if root else f"tests/{name}" for name in names], "ours")
        assert len(change.committed) == len(names)
        cart.write({"NOTES": "mine", "tests/restaged": "2"}).shell("git add NOTES tests/restaged")

    give_up(cart, steps, root)
    assert cart.shell("git rev-parse HEAD") == head
    assert cart.shell("git status --porcelain -uno").split("\n") == [
        "A  NOTES",
        " A tests/announced",
        "A  tests/restaged",
        "AM tests/staged",
        " D tests/unit/test_smoke.py",
    ]


def test_an_edit_to_a_file_that_we_wrote_stays_without_our_lines(cart):
    cart.git_hook(f"{IN_SECOND_COMMIT} || exit 0; echo 'My note.' >>{DOC}; exit 1")
    cart.call("lock", 1)
    assert cart.read(DOC) == TABLE + "My note.\n"
    assert not (cart.root / LOCK).exists()


@pytest.mark.parametrize(("name", "after"), [(DOC, TABLE), ("new.md", None)])
def test_an_edit_of_our_own_lines_is_kept_aside(cart, name, after):
    def steps(change):
        change.write(cart.root / name, TABLE + "ours\n")
        cart.write({name: TABLE + "ours, and mine\n"})

    give_up(cart, steps)
    assert (cart.read(name) if (cart.root / name).exists() else None) == after
    assert kept(cart, name) == TABLE + "ours, and mine\n"


def test_what_a_failing_hook_overwrites_is_kept_aside(cart):
    err = cart.git_hook(f"echo mangled >{TEST}; exit 1").call("lock", 1).err
    assert ".replaced" in err
    assert (cart.read(TEST), kept(cart, TEST)) == ("mangled\n", TESTS)


def test_a_move_is_not_undone_over_a_new_file(cart):
    def steps(change):
        change.move(cart.root / TEST, cart.root / "moved.py")
        cart.write({TEST: "mine"})

    give_up(cart, steps)
    assert (cart.read(TEST), cart.read("moved.py")) == ("mine", TESTS)


def test_the_index_has_what_a_hook_formatted(cart):
    cart.git_hook(f"grep -q formatted {TEST} || {{ echo '# formatted' >>{TEST}; git add {TEST}; }}")
    cart.call("lock", 0)
    assert cart.shell("git status --porcelain") == ""
