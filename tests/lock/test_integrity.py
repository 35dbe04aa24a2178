"""`verify-lock`: every way to change what is locked shows, and no honest use of git does."""

import dataclasses
import hashlib
import json

import pytest

from goldguard.guard.lock.model import FORMAT, Content, Lock, parse_lock
from tests.support.cart import (
    DOC,
    FIX,
    FOLDER,
    LOCK,
    SETTINGS,
    SKELETON,
    SPEC,
    TABLE,
    TEST,
    TESTS,
    Cart,
)

WEAKEN = f"echo 'test_sum = None' >> {TEST}"
SQUASH = "git checkout -q main; git merge -q --squash 001-cart; git commit -qm cart; git branch -qD 001-cart"


def forge(cart):
    """A new lock that is consistent in itself, over a weakened test."""
    cart.shell(WEAKEN)
    old = parse_lock(cart.read(LOCK).encode(), cart.root / LOCK).content
    files = old.files | {TEST: hashlib.sha256(cart.read(TEST).encode()).hexdigest()}
    return cart.write({LOCK: Lock(Content()).then("lock", dataclasses.replace(old, files=files)).to_text()})


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (WEAKEN, f"{TEST} was changed"),
        (f"git update-index --skip-worktree {TEST}; {WEAKEN}", f"{TEST} was changed"),
        (f"git rm -q --cached {TEST}; echo {TEST} >> .gitignore; {WEAKEN}", f"{TEST} was changed"),
        (f"rm {TEST}", f"{TEST} is gone"),
        (f"printf '## Not covered\\n- FR-002: no\\n' >> {DOC}", f"{DOC} was changed"),
        (f"mkdir {FOLDER}/golden; echo 'x = 1' > {FOLDER}/golden/total.py", "total.py was added"),
        (f"echo '- **FR-003**: More MUST come.' >> {SPEC}", "FR-003 was added to"),
        (f"grep -v FR-002 {SPEC} > s; mv s {SPEC}", "FR-002 was removed from"),
        (f"sed s/negative/huge/ {SPEC} > s; mv s {SPEC}", "FR-002 was reworded in"),
        (f"rm {SPEC}", "FR-001 is gone"),
        (f"echo '- Input: [1] -> Output: 1' > {FOLDER}/plan.md", "was added to the spec or plan"),
        (f"echo 'test_cmd: pytest tests/unit' > {SETTINGS}", "the setting test_cmd went from"),
        ("echo 'addopts = -k nothing' >> pytest.ini", "pytest.ini"),
        (
            "echo conftest.py >> .gitignore; echo 'import shop.cart; shop.cart.total = sum' > conftest.py",
            "conftest.py",
        ),
        (f"rm {LOCK}", "was deleted"),
        (f"git rm -rq {FOLDER}; git commit -qm gone", "was deleted"),
        (f'sed \'s/"red": true/"red": false/\' {LOCK} > s; mv s {LOCK}', "was edited by hand"),
        (f"echo '<<<<<<< HEAD' >> {LOCK}", "has a merge conflict"),
    ],
    ids=lambda value: value[:40],
)
def test_a_change_is_named(locked, script, words):
    locked.shell(script)
    assert words in locked.lock_changes("--all")


@pytest.mark.parametrize(
    "script",
    [
        f"printf '\\n## Assumptions\\n\\nPrices are in cents.\\n' >> {SPEC}",
        f"sed 's/^- \\*\\*FR-001\\*\\*: An empty/* __FR-001__: An\\\n  empty/' {SPEC} > s; mv s {SPEC}",
        f"echo 'require: [drift]' >> {SETTINGS}; echo 'timeout: 3' >> {SETTINGS}",
        "git checkout -q main; git commit -qm other --allow-empty; git checkout -q 001-cart; "
        "git rebase -q main",
        "git checkout -q main; git commit -qm other --allow-empty; git merge -q --no-edit 001-cart",
        SQUASH,
        "git config core.autocrlf true; rm -r tests specs pytest.ini; git checkout -q .; "
        f"grep -q $'\\r' {TEST}",
    ],
    ids=lambda value: value[:40],
)
def test_honest_work_keeps_the_lock(locked, script):
    locked.shell(script)
    locked.call("verify-lock --all", 0)


def test_a_shallow_clone_and_a_worktree_keep_the_lock(locked):
    locked.shell(f'{SQUASH}; git clone -q --depth 1 "file://$PWD" ../clone; git worktree add -q ../tree')
    for name in ("clone", "tree"):
        other = Cart(locked.root.parent / name)
        other.call("verify-lock --all", 0)
        other.shell(f"rm {LOCK}")
        assert "was deleted" in other.lock_changes("--all")


def test_a_monorepo_with_spaces_and_accents(tmp_path, isolated):
    test = "tests/café au lait/test_[é].py"
    cart = Cart.create(tmp_path / "repo/apps/ma boutique")
    cart.shell("git init -qb main ../..")
    cart.write(SKELETON).commit()
    cart.write({test: TESTS, DOC: TABLE.replace(TEST, test)}).call("lock", 0)
    assert cart.implement().verify("--all")["verdict"] == "PASS"
    cart.write({test: ""}).commit()
    assert f"{test} was changed" in cart.lock_changes()
    cart.call("restore", 0)
    assert cart.read(test) == TESTS


def test_line_ends_count_where_git_keeps_them(cart):
    data = "tests/acceptance/windows.csv"
    cart.write({data: "a\r\n", TEST: f"{TESTS}\nDATA = '{data}'\n"}).call("lock", 0)
    assert f"{data} was changed" in cart.write({data: "a\n"}).lock_changes()


@pytest.mark.parametrize("setting", ["fuzz: 0", "tolerance: 100"])
def test_the_oracles_settings_are_locked_with_its_vectors(locked_with_oracle, setting):
    assert setting.partition(":")[0] in locked_with_oracle.edit(SETTINGS, "fuzz: 30", setting).lock_changes()


def test_a_forged_lock_does_not_follow_from_history(locked):
    forge(locked).commit()
    assert "does not follow" in locked.lock_changes()


def test_a_merge_cannot_hide_the_real_lock(locked):
    locked.shell("git checkout -q --orphan other")
    forge(locked).commit()
    locked.shell("git merge -q -s ours --allow-unrelated-histories --no-edit 001-cart")
    assert "does not follow" in locked.lock_changes()


def test_base_and_digest_catch_a_rewritten_branch(locked):
    digest = locked.call("verify-lock --json", 0).json["digest"]
    locked.call(f"verify-lock --base main --expect-lock {digest[:12]}", 0)
    locked.shell("git branch reviewed")
    forge(locked).shell("git reset -q --soft main")
    locked.commit()
    assert locked.lock_changes() == ""
    assert "does not follow from the one on reviewed" in locked.lock_changes("--base reviewed")
    assert "not the expected" in locked.lock_changes(f"--expect-lock {digest}")
    locked.shell("git reset -q --hard main")
    assert "this branch has none" in locked.lock_changes("--all --base reviewed")


def test_the_base_may_move_on(locked):
    locked.shell("git checkout -qb trunk")
    locked.edit(TEST, *FIX).call("amend --reason sum", 0)
    locked.shell("git checkout -q 001-cart")
    assert locked.call("verify-lock --base trunk --json", 0).json["history"] == []


@pytest.mark.parametrize(
    ("options", "words"), [("--base nowhere", "git fetch"), ("--expect-lock ab", "at least 12")]
)
def test_a_bad_anchor_is_refused(locked, options, words):
    assert words in locked.call(f"verify-lock {options}", 2).err


def test_a_lock_from_a_newer_release_is_not_called_damaged(locked):
    locked.write({LOCK: json.loads(locked.read(LOCK)) | {"format": FORMAT + 1}})
    assert "Upgrade goldguard" in locked.call("verify-lock", 2).err


def test_no_lock_is_no_pass(cart):
    assert "is not locked" in cart.call("verify-lock", 1).out
    assert "nothing was checked" in cart.call("verify-lock --all", 1).err


def test_restore_puts_everything_back_and_keeps_what_it_replaces(locked):
    forge(locked).write({f"{FOLDER}/vectors.yaml": "vectors: []"}).commit()
    weakened = locked.read(TEST)
    locked.call("restore", 0)
    assert (locked.read(TEST), locked.lock_changes()) == (TESTS, "")
    [copies] = (locked.root / ".specify/goldguard/.replaced").iterdir()
    assert (copies / TEST).read_text() == weakened
    assert (copies / FOLDER / "vectors.yaml").exists()


def test_restore_does_not_write_through_a_link_or_into_the_users_files(locked):
    locked.shell(f"rm {TEST}; ln -s ../../shop/cart.py {TEST}; echo 'addopts = -k x' >> pytest.ini")
    assert "pytest.ini" in locked.call("restore", 1).err
    assert (locked.read(TEST), locked.read("shop/cart.py")) == (TESTS, SKELETON["shop/cart.py"])
    assert "addopts" in locked.read("pytest.ini")
