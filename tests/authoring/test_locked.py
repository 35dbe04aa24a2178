import json

import pytest

from goldguard.commands.approve import run_approve
from goldguard.core.errors import CheckFailed
from tests.authoring.support import GOLDEN, KEY, VECTORS, at_terminal, completion
from tests.support.copies import copy_of
from tests.support.in_process import call
from tests.support.oracle import demo, drift_of, golden, program, spec
from tests.support.scratch import FEATURE, Scratch

LOCKED = "vectors:\n  - {id: one, covers: [FR-001], input: [1], output: 1}\n"
BARE = "  - {id: three, covers: [FR-001], input: [1, 2]}\n"
OTHER = "specs/002-other"


def lock_two_features(root):
    files = {f"{OTHER}/spec.md": spec("It adds."), f"{OTHER}/vectors.yaml": LOCKED}
    project = Scratch.create(root)
    demo(
        project, "It adds.", "raise NotImplementedError", None, LOCKED, files, snapshot_mode="gated"
    ).commit()
    for name in ("001-demo", "002-other"):
        call(project, f"lock --feature {name}", 0)
    project.write({"real.py": program("sum(x)")}).commit()


@pytest.fixture
def locked(project, tmp_path_factory, monkeypatch):
    """Two locked features, implemented. The first has a new vector whose snapshot waits."""
    copy_of(lock_two_features, project.root, tmp_path_factory)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("SPECIFY_FEATURE_DIRECTORY", FEATURE)
    drift_of(project.write({VECTORS: LOCKED + BARE}))
    return project


def history(project, feature=FEATURE):
    return [entry["kind"] for entry in json.loads(project.read(f"{feature}/lock.json"))["history"]]


def test_a_persons_approval_is_an_accepted_amendment_of_that_lock_alone(locked):
    locked.write({f"{OTHER}/vectors.yaml": LOCKED.replace("output: 1", "output: 2"), "notes.txt": "mine"})
    locked.shell("git add notes.txt")
    assert at_terminal(locked, "approve", ("[y/N]", "y")).status == 0
    assert (history(locked), history(locked, OTHER)) == (["lock", "amendment", "acceptance"], ["lock"])
    assert locked.shell("git diff --name-only HEAD").split() == ["notes.txt", f"{OTHER}/vectors.yaml"]
    locked.shell(f"git checkout {OTHER}")
    verdict = call(locked, "verify --json --no-mutation", status=0).json
    assert "snapshot" in [item.get("detail") for item in verdict["criteria"][0]["evidence"]]


def test_the_operators_amendment_waits_and_plain_approve_then_offers_it(locked):
    run_approve("", False, True)
    assert history(locked) == ["lock", "amendment"]
    assert "snapshot: true" in at_terminal(locked, "approve", ("Accept this amendment? [y/N]", "y")).out
    assert history(locked)[-1] == "acceptance"


def test_an_earlier_amendment_is_not_accepted_along_with_it(locked, monkeypatch):
    call(locked.write({VECTORS: LOCKED + "# edited\n"}), "amend --reason earlier", status=0)
    drift_of(locked.write({VECTORS: locked.read(VECTORS) + BARE}))
    monkeypatch.setenv("TESTS_UNLOCKED", "1")
    run_approve("", False, True)
    *_, own, acceptance = json.loads(locked.read(f"{FEATURE}/lock.json"))["history"]
    assert acceptance["accepts"] == [own["link"]]


@pytest.mark.parametrize(
    "change",
    [
        {VECTORS: LOCKED.replace("output: 1", "output: {$any: number}") + BARE},
        {VECTORS: LOCKED.replace("id: one,", "id: one, draft: true,") + BARE},
        {VECTORS: LOCKED.replace(", output: 1", "") + BARE},
        {VECTORS: LOCKED + BARE + "  - {id: more, input: [], output: 0}\n"},
        {VECTORS: LOCKED + BARE + "settings: {tolerance: 5}\n"},
        {f"{FEATURE}/spec.md": spec("It adds, or not.")},
        {f"{FEATURE}/golden/_helper.py": "x = 1\n"},
    ],
)
def test_other_changes_to_the_lock_are_not_swept_up(locked, change, capsys):
    drift_of(locked.write(change))
    before = locked.shell("git rev-parse HEAD; git diff")
    with pytest.raises(CheckFailed):
        run_approve("", False, True)
    assert "would also take in" in capsys.readouterr().err
    assert locked.shell("git rev-parse HEAD; git diff") == before


def test_a_refused_amendment_leaves_the_file_as_it_was(locked):
    locked.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"}).shell("chmod +x .git/hooks/pre-commit")
    with pytest.raises(CheckFailed):
        run_approve("", False, True)
    assert (locked.read(VECTORS), history(locked)) == (LOCKED + BARE, ["lock"])


def test_a_draft_is_approved_beside_what_scaffold_added_and_a_declined_one(locked):
    drafts = "  - {id: a, draft: true, input: [4], output: 4}\n  - {id: b, draft: true, fixture: b}\n"
    assert "amendment" in call(locked.write({VECTORS: LOCKED + drafts}), "scaffold", status=0).err
    assert at_terminal(locked, "approve", ("[y/N]", "y"), ("[y/N]", "n")).status == 0
    assert sorted(json.loads(locked.read(f"{FEATURE}/lock.json"))["vectors"]) == ["a", "one"]
    call(locked, "verify-lock", status=0)


def test_auto_golden_says_that_an_amendment_is_needed(locked, server):
    server.answers(completion({"code": golden("sum(x)")}))
    assert "goldguard amend" in locked.goldguard("auto-golden", status=0, OPENAI_API_KEY=KEY).err
    assert "sum(x)" in locked.read(GOLDEN)
    assert history(locked) == ["lock"]
