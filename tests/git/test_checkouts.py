"""Checkouts that differ from what git stores, or that cannot be written to."""

import json
import os
import subprocess

import pytest

from tests.support.cart import FOLDER, LOCK, TEST, TESTS, Cart, start_cart
from tests.support.cart_fixtures import prepared
from tests.support.tools import needs

DATA = f"{FOLDER}/fixtures/big/fs/prices.bin"
CONTENT = "real\0content\n"


@prepared
def with_lfs(root):
    cart = start_cart(root)
    cart.shell("git lfs install --local; git lfs track '*.bin' '*.json'; git add .gitattributes")
    cart.shell("git commit -qm lfs")
    cart.write({DATA: CONTENT}).call("lock", 0)
    assert cart.shell(f"git cat-file blob HEAD:{DATA}").startswith("version https://git-lfs")


@needs("git-lfs")
def test_restore_puts_back_the_content_of_lfs_files(with_lfs):
    with_lfs.write({DATA: "bent"}).shell(f"rm {LOCK}")
    with_lfs.commit()
    with_lfs.call("restore", 0, GIT_LFS_SKIP_SMUDGE="1")
    assert (with_lfs.read(DATA), with_lfs.lock_changes()) == (CONTENT, "")


@needs("git-lfs")
def test_a_pointer_is_named_as_the_cause_and_never_locked(with_lfs):
    with_lfs.shell(f"git cat-file blob HEAD:{DATA} >{DATA}")
    assert f"{DATA} is a Git LFS pointer" in with_lfs.lock_changes()
    assert "git lfs pull" in with_lfs.call("amend --reason pointer", 1).err
    with_lfs.call("restore", 0)
    assert with_lfs.read(DATA) == CONTENT


@needs("git-lfs")
@pytest.mark.parametrize("loss", ["rm -r .git/lfs/objects", "git lfs uninstall --local"])
def test_without_the_content_restore_writes_no_pointer(with_lfs, loss):
    with_lfs.write({DATA: "bent"}).shell(loss)
    assert f"Git LFS could not give the content of {DATA}" in with_lfs.call("restore", 1).err
    assert with_lfs.read(DATA) == "bent"


@pytest.mark.parametrize(
    ("attribute", "text"), [("filter=rot13", TESTS), ("text eol=crlf", TESTS.replace("\n", "\r\n"))]
)
def test_restore_writes_what_a_checkout_would(cart, attribute, text):
    cart.shell("for way in clean smudge; do git config filter.rot13.$way 'tr a-z n-za-m'; done")
    cart.write({".git/info/attributes": f"{TEST} {attribute}\n", TEST: text}).call("lock", 0)
    cart.write({TEST: "bent"}).call("restore", 0)
    assert cart.read(TEST) == text


def test_restore_keeps_modes_and_links(cart):
    folder = f"{FOLDER}/fixtures/big/fs"
    cart.write({f"{folder}/{name}": name for name in ("run.sh", "private", "target")})
    cart.shell("chmod 755 run.sh; chmod 600 private; ln -s target link", cwd=folder)
    cart.call("lock", 0)
    cart.shell("rm run.sh link; echo bent | tee private target link", cwd=folder)
    cart.call("restore", 0)
    assert cart.shell("git status --porcelain") == ""
    assert (cart.root / folder / "private").stat().st_mode & 0o777 == 0o600


def can_mount():
    return subprocess.run("unshare -Urm true", shell=True, capture_output=True).returncode == 0


@pytest.mark.parametrize("has_artifacts", [False, True])
@pytest.mark.parametrize("way", ["modes", "mount"])
def test_a_read_only_checkout_can_be_checked(locked, way, has_artifacts):
    if (way == "mount" or os.getuid() == 0) and not can_mount():
        pytest.skip("needs user namespaces")
    if not has_artifacts:
        locked.shell("rm -r .specify/goldguard")
    locked.shell("git branch base")
    # Root ignores modes, except as an ordinary user of a namespace.
    start = {
        "modes": ["unshare", "-U", "--map-user=1000", "--map-group=1000"] * (os.getuid() == 0),
        "mount": ["unshare", "-Urm", "sh", "-ec", 'mount --bind -o ro "$PWD" "$PWD"; cd "$PWD"; "$@"', "sh"],
    }[way]

    def goldguard(line, status=0):
        locked.shell("chmod -R a-w ." if way == "modes" else "true")
        try:
            locked.run(*start, "touch", "written", status=1)
            return json.loads(locked.run(*start, "goldguard", *line.split(), "--json", status=status).out)
        finally:
            locked.shell("chmod -R u+w .")

    assert goldguard("verify-lock --all --base base")["verdict"] == "PASS"
    assert goldguard("status")["features"]["001-cart"]["phase"] == "locked"
    assert len(goldguard("criteria")["criteria"]) == 3
    locked.edit(f"{FOLDER}/spec.md", "cost nothing", "cost little")
    assert goldguard("verify-lock", 1)["changes"][0]["subject"] == "FR-001"


def test_a_lock_outside_specs_is_missed_when_it_is_deleted(cart, tmp_path):
    cart.shell("mkdir docs; mv specs docs")
    cart.call(f"lock --feature docs/{FOLDER}", 0)
    cart.shell(f"git rm -q docs/{LOCK}")
    cart.commit()
    cart.shell("git clone -q . ../clone")
    assert "was deleted" in Cart(tmp_path.resolve() / "clone").lock_changes("--all")
