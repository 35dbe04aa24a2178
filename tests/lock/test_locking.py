"""`goldguard lock`: what it takes, and what stops it."""

import hashlib
import json

import pytest
from ruamel.yaml import YAML

from tests.support.cart import DOC, FIX, FOLDER, LOCK, ORACLE, SPEC, TABLE, TEST, TESTS, verdicts
from tests.support.scratch import REPOSITORY

VECTORS = f"{FOLDER}/vectors.yaml"
LAST_ROW = f"| FR-002 | {TEST}::test_refusal |\n"


def content(cart):
    return json.loads(cart.read(LOCK))


def test_it_commits_its_own_files_with_the_proof_and_no_others(cart):
    cart.write(
        ORACLE | {"tests/acceptance/data/prices.csv": "1\n", "NOTES": "mine", "shop/draft.py": "x = 1\n"}
    )
    tests = f"{TESTS}\nPRICES = 'data/prices.csv'\n"
    cart.write({TEST: tests}).shell("git add NOTES")
    cart.goldguard("lock", status=0)
    assert cart.shell("git status --porcelain").splitlines() == ["A  NOTES", "?? shop/draft.py"]
    lock = content(cart)
    assert set(lock["files"]) == {TEST, DOC, "tests/acceptance/data/prices.csv", *ORACLE}
    assert lock["files"][TEST] == hashlib.sha256(tests.encode()).hexdigest()
    assert cart.read(DOC).startswith(f"Reference: {cart.shell('git rev-parse HEAD~')}\n\n{TABLE}")
    assert cart.read(DOC).count("NotImplementedError") == 4


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({DOC: TABLE.replace(LAST_ROW, "")}, "Nothing checks FR-002"),
        ({DOC: TABLE.replace("test_refusal", "test_refused")}, "acceptance-tests.md:7: no test"),
        ({DOC: TABLE + "\n## Conflicts with other features\n\n- 002 allows refunds\n"}, "002 allows refunds"),
        ({TEST: TESTS.replace("total([]) == 0", "True")}, "test_nothing passes before the code exists"),
        ({TEST: TESTS.replace("import total", "import total, later")}, "is not red"),
        ({TEST: TESTS.replace("total([])", "totl([])")}, "test_nothing is broken, not red"),
        ({TEST: TESTS.replace("def test_sum", "@pytest.mark.skip\ndef test_sum")}, "test_sum is disabled"),
        ({TEST: TESTS + "\n\n@pytest.mark.xfail\ndef test_more():\n    total(1)\n"}, "test_more is disabled"),
        ({"shop/cart.py": "def total(prices):\n    return 0\n"}, "test_nothing passes"),
        (ORACLE | {f"{FOLDER}/golden/total.py": "def execute(x):\n    return 1\n"}, "golden disagrees"),
        (
            {VECTORS: "{targets: {t: {call: shop.crat:total}}, vectors: [{id: v, output: 1}]}"},
            "vector:v is broken",
        ),
        (
            {VECTORS: "{targets: {t: {call: shop.cart:total}}, vectors: [{id: v, input: 1}]}"},
            "Nothing says what is right",
        ),
        (
            {VECTORS: "{targets: {t: {real_cmd: 'false'}}, vectors: [{id: v, exit: 1}]}"},
            "vector:v passes",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why_and_leaves_no_trace(cart, files, words):
    before = cart.write(files).snapshot()
    assert words in cart.call("lock", 1).err
    assert cart.snapshot() == before


def test_waiving_everything_locks_nothing(cart):
    cart.write({DOC: "## Not covered\n\n- US1/AC1, FR-001..FR-002: later\n"}).shell(f"rm {TEST}")
    assert "No test or vector is red" in cart.call("lock", 1).err


def test_an_unknown_criterion_is_bad_input(cart):
    assert (
        "acceptance-tests.md:7: The spec has no criterion 'FR-020'"
        in cart.edit(DOC, "FR-002", "FR-020").call("lock", 2).err
    )


def test_check_writes_nothing(cart):
    before = cart.snapshot()
    assert cart.call("lock --check --json", 0).json["tests"] == 3
    assert cart.snapshot() == before


def test_waivers_excuses_and_ids_in_names_stay_visible(cart):
    tests = TESTS.replace("test_sum", "test_us1_ac1_sum").replace("total([]) == 0", "callable(total)")
    table = "| Criterion | Test |\n|---|---|\n| FR-001 | `test_nothing` (already green: holds today) |\n"
    cart.write({TEST: tests, DOC: table + "\n## Not covered\n\n- **FR-002**: the till checks it\n"}).call(
        "lock", 0
    )
    result = cart.implement().verify()
    assert verdicts(result) == {"US1/AC1": "OK", "FR-001": "OK", "FR-002": "WAIVED"}
    assert result["criteria"][1]["evidence"][0]["detail"] == "already green: holds today"
    assert result["criteria"][2]["evidence"][0]["id"] == "the till checks it"


def test_tests_added_to_an_older_file_are_locked_without_claiming_its_old_ones(cart):
    old = "import pytest\n\n\ndef test_fr001_older():\n    assert 1\n"
    old += "\n\n@pytest.mark.skip\ndef test_slow():\n    assert 1\n"
    cart.write({TEST: old}).shell(f"git add {TEST}; git commit -qm older")
    cart.write({TEST: old + "\n\n" + TESTS}).call("lock", 0)
    assert len(content(cart)["tests"]) == 3
    assert cart.implement().verify()["verdict"] == "PASS"


def test_vectors_alone_can_be_locked(cart):
    cart.shell(f"rm {TEST} {DOC}")
    vectors = [
        {"covers": ["US1/AC1", "FR-001"], "input": [], "output": 0},
        {"covers": "FR-002", "input": [-1], "raises": "ValueError"},
    ]
    cart.write({VECTORS: {"targets": {"t": {"call": "shop.cart:total"}}, "vectors": vectors}})
    cart.call("lock", 0)
    assert cart.implement().verify()["verdict"] == "PASS"


@pytest.mark.parametrize("script", ["exit 1", "! git diff --cached --name-only | grep -q lock.json"])
def test_a_failing_commit_hook_leaves_the_repository_untouched(cart, script):
    cart.git_hook(script)
    cart.write({"NOTES": "mine"}).shell("git add NOTES")
    before = cart.snapshot()
    assert "Nothing was committed" in cart.call("lock", 1).err
    assert cart.snapshot() == before


def test_a_hook_that_formats_the_tests_is_locked_as_it_left_them(cart):
    cart.git_hook(f"grep -q formatted {TEST} || {{ echo '# formatted' >> {TEST}; git add {TEST}; }}")
    cart.call("lock", 0)
    assert "formatted" in cart.read(TEST)
    assert cart.lock_changes() == ""


def test_our_pre_commit_hook_stops_tampering_and_nothing_else(cart):
    [published] = YAML(typ="safe", pure=True).load(REPOSITORY / ".pre-commit-hooks.yaml")
    cart.git_hook(published["entry"])
    cart.shell("git commit -q --allow-empty -m 'no lock yet'")
    cart.call("lock", 0)
    cart.edit(TEST, *FIX).shell("git commit -qam edit", status=1)
    cart.call("amend --reason sum", 0)
    cart.implement()


def test_a_feature_that_had_a_lock_is_not_locked_anew_but_by_a_person(locked):
    locked.implement().shell(f"git rm -q {LOCK}; sed -i.bak 1d {DOC}; rm {DOC}.bak; git commit -qam unlock")
    assert "had, a lock" in locked.call("lock", 1).err
    assert "for a person" in locked.call("lock --again", 2).err
    locked.call("lock --again", 0, TESTS_UNLOCKED="1")
    result = locked.verify()
    assert result["verdict"] == "PASS"
    assert result["lock"]["history"][-1]["replaces"]


def test_a_second_feature_cannot_change_the_first_ones_file_by_locking(locked):
    locked.implement().write(
        {
            "specs/002-tax/spec.md": "## Requirements\n\n- **FR-001**: Tax MUST be added.\n",
            "specs/002-tax/acceptance-tests.md": "| Criterion | Test |\n|-|-|\n| FR-001 | test_fr001_tax |\n",
            TEST: TESTS + "\n\ndef test_fr001_tax():\n    assert total([100], 10) == 110\n",
        }
    )
    assert "against the lock of 001-cart" in locked.call("lock --feature 002", 1).err
    locked.call("amend --reason 'room for tax'", 0)
    locked.call("lock --feature 002", 0)
    assert f"{TEST}::test_fr001_tax" not in content(locked)["tests"]
    assert locked.lock_changes("--all") == ""


def test_without_git_it_says_so(project):
    assert "git init" in project.write({SPEC: "- **FR-001**: x\n"}).goldguard("lock", status=2).err


def test_a_targets_script_is_locked_if_it_lies_among_the_tests(cart):
    adapter = "import json, sys\nsys.path.insert(0, '.')\n"
    adapter += "from shop.cart import total\nprint(total(json.loads(sys.argv[1])))"
    cart.write({"tests/adapter.py": adapter, "main.py": adapter}).commit()
    targets = {"a": {"real_cmd": "python tests/adapter.py"}, "b": {"real_cmd": "python main.py"}}
    cart.write(
        {
            VECTORS: {
                "targets": targets,
                "vectors": [{"target": name, "input": [], "output": 0} for name in "ab"],
            }
        }
    )
    cart.call("lock", 0)
    assert set(content(cart)["files"]) == {TEST, DOC, VECTORS, "tests/adapter.py"}


def test_a_known_good_program_is_locked_wherever_it_lies(cart):
    cart.write({"old/__main__.py": "print(0)", "old/rules.py": ""}).commit()
    target = {"call": "shop.cart:total", "golden_cmd": "python -m old"}
    cart.write({VECTORS: {"targets": {"t": target}, "vectors": [{"input": []}]}}).call("lock", 0)
    assert "old/rules.py was changed" in cart.write({"old/rules.py": "x = 1"}).lock_changes()
