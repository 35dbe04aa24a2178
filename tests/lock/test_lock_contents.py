"""What goes into a lock and its commits: nothing ignored or unused, and all that a golden depends on."""

import json

import pytest

from tests.support.cart import DOC, FOLDER, LOCK, ORACLE, RIGHT, SETTINGS, TABLE, TEST, TESTS
from tests.support.tools import needs

VECTORS, GOLDEN = f"{FOLDER}/vectors.yaml", f"{FOLDER}/golden/total.py"
EXCLUDE = ".git/info/exclude"


def locked_files(cart):
    return set(json.loads(cart.read(LOCK))["files"])


def with_golden_cmd(command):
    return {
        VECTORS: {
            "targets": {"t": {"call": "shop.cart:total", "golden_cmd": command}},
            "vectors": [{"input": []}],
        }
    }


def test_only_what_a_check_uses_is_committed(cart):
    unused = {"tests/notes.txt": "mine", "tests/test_draft.py": "def test_draft():\n    assert 1\n"}
    used = {
        "tests/acceptance/conftest.py": "import prices\n",
        "tests/acceptance/prices.py": "",
        "tests/in.csv": "1",
    }
    cart.write(ORACLE | unused | used | {EXCLUDE: ".env\n", f"{FOLDER}/golden/.env": "A=b\n"})
    said = cart.edit(TEST, "total([])", "total([], 'tests/in.csv')").call("lock", 0).err
    assert cart.shell("git ls-files --others --exclude-standard").split() == sorted(unused)
    assert cart.shell("git ls-files '*.env'") == ""
    assert all(name in said for name in unused)
    assert cart.lock_changes() == ""


@pytest.mark.parametrize(
    ("name", "files"),
    [
        (TEST, {}),
        (f"{FOLDER}/fixtures/f/fs/app.log", ORACLE),
        (f"{FOLDER}/golden/_helper.py", ORACLE),
        (f"{FOLDER}/golden/rates.json", ORACLE | {GOLDEN: ORACLE[GOLDEN] + "RATES = 'rates.json'\n"}),
        ("tests/acceptance/prices.py", {TEST: "import prices\n" + TESTS}),
        ("tests/data/seed.db", {TEST: TESTS.replace("total([])", "total([], 'tests/data/seed.db')")}),
        (LOCK, {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_ignored_file_that_is_needed_is_refused(cart, name, files):
    cart.write(files | {EXCLUDE: name} | ({} if name in (TEST, LOCK) else {name: ""}))
    before = cart.snapshot()
    assert f"The lock needs {name}, but git ignores it" in cart.call("lock", 1).err
    assert cart.snapshot() == before


def test_editor_files_change_nothing_but_other_ignored_files_do(locked_with_oracle):
    cart = locked_with_oracle
    litter = ["golden/.total.py.swp", "golden/total.py~", "golden/.idea/a.xml", "golden/debug.log"]
    litter += ["fixtures/Thumbs.db", "fixtures/f/fs/in.txt.orig", "fixtures/f/#seed.sql#"]
    cart.write({EXCLUDE: "*\n"} | {f"{FOLDER}/{name}": "x" for name in litter})
    assert cart.lock_changes() == ""
    for name in ("golden/_helper.py", "golden/math.pyc", "fixtures/f/fs/more.log"):
        assert f"{name} was added" in cart.write({f"{FOLDER}/{name}": "x"}).lock_changes()


def test_a_backup_that_git_would_commit_is_part_of_its_fixture(locked):
    assert "was added" in locked.write({f"{FOLDER}/fixtures/f/fs_expected/a.bak": "x"}).lock_changes()


@pytest.mark.parametrize(
    "files",
    [
        ORACLE | {GOLDEN: "from legacy.rules import execute\n"},
        with_golden_cmd("python old.py"),
        with_golden_cmd("sh -c 'python old.py'"),
        with_golden_cmd("sh old.sh"),
    ],
)
def test_what_a_golden_imports_and_reads_is_locked(cart, files):
    old = {
        "old.sh": "python old.py\n",
        "old.py": "from legacy.rules import execute\nprint(execute([]))\n",
        "legacy/rules.py": "import decimal\nfrom . import deep\nexecute = deep.total\n"
        "open('rates.txt').read()\n",
        "legacy/deep.py": RIGHT,
        "rates.txt": "1",
    }
    cart.write(old | files).call("lock", 0)
    assert locked_files(cart) >= {"legacy/rules.py", "legacy/deep.py", "rates.txt"}
    assert cart.implement().lock_changes() == ""
    assert "decimal.py was added" in cart.write({"decimal.py": ""}).lock_changes()


@needs("node")
def test_what_a_javascript_golden_imports_is_locked(cart):
    old = {"old.cjs": "console.log(require('./legacy/rules.cjs'))", "legacy/rules.cjs": "module.exports = 0"}
    cart.write(old | with_golden_cmd("node old.cjs")).call("lock", 0)
    assert "legacy/rules.cjs" in locked_files(cart)


def test_a_module_that_the_golden_shares_with_the_code_needs_a_decision(cart):
    cart.write({"shop/__init__.py": "", "shop/money.py": "", "old.py": "import shop.money\nprint(0)\n"})
    cart.write({"shop/cart.py": "from shop import money\n" + cart.read("shop/cart.py")})
    said = cart.write(with_golden_cmd("python old.py")).call("lock", 1).err
    assert "A golden depends on shop/money.py, and so does the code" in said
    cart.write({DOC: f"{TABLE}\n## Production files\n\n- shop/money.py\n"}).call("lock", 0)
    assert not any(name.startswith("shop/") for name in locked_files(cart))


def test_an_ignored_env_file_that_the_command_reads_in_is_free(cart):
    command = "[ ! -f .env ] || . ./.env; python -m pytest -q"
    cart.write(
        {SETTINGS: {"test_cmd": command}, ".gitignore": "__pycache__/\n.env\n", ".env": "A=1\n"}
    ).commit()
    cart.call("lock", 0)
    assert cart.write({".env": "A=2\n"}).lock_changes() == ""
    cart.shell("rm .env")
    assert cart.lock_changes() == ""


def test_a_new_row_of_a_locked_table_is_locked_by_the_amendment(cart):
    test = """
@pytest.mark.parametrize("price", open("tests/prices.txt").read().split())
def test_fr001_single(price):
    assert total([int(price)]) == int(price)
"""
    cart.write({TEST: cart.read(TEST) + test, "tests/prices.txt": "1\n"}).call("lock", 0)
    cart.implement().write({"tests/prices.txt": "1\n2\n"}).call("amend --reason row", 0)
    assert f"{TEST}::test_fr001_single[2]" in cart.read(LOCK)
