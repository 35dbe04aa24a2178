import json
import os
import shutil
import time

import pytest

from goldguard.core.light.phase import close_phase, current_phase, open_phase
from goldguard.core.light.reference import files_added, reference_in
from goldguard.guard.hook import path_kinds
from tests.support.tools import needs

TEST = "tests/locked/test_tax.py"
UNIT = "tests/unit/test_tax.py"
MAY_WRITE = {
    TEST: {"test-writer"},
    "specs/001-tax/acceptance-tests.md": {"test-writer"},
    "specs/001-tax/lock.json": set(),
    "specs/002-new/lock.json": set(),
    UNIT: {"", "test-writer"},
    "app/new_test.go": {"", "test-writer"},
    "specs/001-tax/spec.md": {"", "test-writer"},
    "app/tax.py": {""},
    "app/lock.json": {""},
    "run.log": {"", "test-writer"},
    ".specify/goldguard.yml": set(),
    ".codex/hooks.json": set(),
    ".github/hooks/goldguard.json": set(),
    ".specify/goldguard/.hook/phase": set(),
    ".specify/goldguard/001-tax/review-answer.json": {""},
    "../outside.txt": {"", "test-writer", "spec-reviewer"},
}


@pytest.mark.parametrize("role", ["", "test-writer", "spec-reviewer"])
@pytest.mark.parametrize("name", MAY_WRITE)
def test_the_roles_table(template, name, role):
    assert template.denies(write=name, role=role) == (role not in MAY_WRITE[name])
    assert template.denies(f"echo x > {name}", role=role) == (role not in MAY_WRITE[name])


@pytest.mark.parametrize(
    ("role", "call", "denied"),
    [
        ("general-purpose", f"rm {TEST}", True),
        ("test-writer", "black .", True),
        ("test-writer", "black tests; rm -r tests/locked; git add tests", False),
        ("test-writer", "git checkout better -- app", True),
        ("test-writer", "goldguard approve", True),
        ("spec-reviewer", "git commit -am done", True),
        ("spec-reviewer", "git stash", True),
        ("spec-reviewer", "git stash list; git diff main > /tmp/d; pytest 2>&1; rm -rf .pytest_cache", False),
    ],
)
def test_roles_in_the_shell(template, role, call, denied):
    assert template.denies(call, role=role) == denied


def test_a_denial_names_the_file_and_the_ways_forward(template):
    message = template.send(write="shortcut/test_tax.py")[2]
    for part in (TEST, "Change the code", "/speckit-fix-test", "a person"):
        assert part in message


def test_letter_case_is_ignored_where_the_file_system_ignores_it(template, monkeypatch):
    monkeypatch.setattr(path_kinds, "IGNORES_CASE", True)
    assert template.denies(write=TEST.upper())


def test_a_person_can_unlock_the_session(template, monkeypatch):
    monkeypatch.setenv("TESTS_UNLOCKED", "1")
    assert template.send(write=TEST) == (0, "", "")


def test_outside_a_project_nothing_is_denied_or_stored(project):
    shutil.rmtree(project.root / ".specify")
    assert project.send(f"rm {TEST}; goldguard approve") == project.send(write=TEST) == (0, "", "")
    assert not (project.root / ".specify").exists()


def test_a_retired_feature_frees_its_files_but_not_its_record(project):
    project.lock(retired={"reason": "replaced"})
    assert not project.denies(write=TEST)
    assert project.denies(write="specs/001-tax/lock.json")


def test_the_harness_is_left_to_verify(project):
    project.lock(harness={"tests/conftest.py": {"fixture": "0" * 64}})
    assert not project.denies(write="tests/conftest.py")


def test_the_root_comes_from_the_target(project):
    project.shell(
        "git worktree add -q .claude/worktrees/a locked; git worktree add -q .claude/worktrees/b main"
    )
    assert project.denies(write=f".claude/worktrees/a/{TEST}")
    assert project.denies(f"cd .claude/worktrees/a && rm {TEST}")
    assert not project.denies(write=".claude/worktrees/a/app/tax.py")
    assert not project.denies(write=".claude/worktrees/a/tests/unit/test_tax.py", role="test-writer")
    assert not project.denies("rm -rf .claude/worktrees/a")


def test_a_project_made_inside_the_tests_frees_nothing(project):
    project.write({"tests/.specify/x": ""})
    assert project.denies(write=TEST)
    assert project.denies("rm -r tests/locked")
    assert project.denies("rm -r tests")


def start_feature(project):
    project.write(
        {
            "specs/002-new/spec.md": "# New\n",
            ".specify/feature.json": '{"feature_directory": "specs/002-new"}',
        }
    )


def test_patterns_stand_in_until_the_current_feature_is_locked(project):
    start_feature(project)
    assert "/speckit-tests" in project.send(write=UNIT)[2]
    assert project.denies("rm -r tests/unit")
    assert not project.denies(write=UNIT, role="test-writer")
    assert not project.denies(write="specs/002-new/contracts/api.spec.ts")
    assert not project.denies("black app; rm -rf tests/__pycache__; pytest > tests/run.log; echo > README.md")
    project.lock([], "specs/002-new")
    assert not project.denies(write=UNIT)
    assert project.denies(write=TEST)


@pytest.mark.parametrize(
    "files",
    [
        {".specify/goldguard.yml": "test_re: ^checks/\n"},
        {".specify/goldguard.yml": "\ufeff# ours\r\nTest_RE:  '^checks/'  # note\r\n"},
        {".specify/goldguard.yml": json.dumps({"test_re": "^checks/"})},
        {".specify/goldguard.yml": "test_re: ^checks/", ".specify/speckit-guard.env": "TEST_RE=^tests/"},
        {".specify/goldguard.yml": "test_cmd: pytest", ".specify/speckit-guard.env": "TEST_RE='^checks/'"},
        {".specify/speckit-guard.env": '\ufeff#TEST_RE=x\r\nexport TEST_RE="^[[:alpha:]]+ks/" # note\r\n'},
    ],
)
def test_a_project_states_its_own_pattern(project, files):
    start_feature(project)
    project.write(files)
    assert project.denies(write="checks/a.py")
    assert project.send(write=UNIT) == project.send(write="checks/a.py", role="test-writer") == (0, "", "")
    project.write({".specify/goldguard.yml": "test_re: ^other/"})
    assert not project.denies(write="checks/a.py")


@pytest.mark.parametrize("text", ["test_re: '('", "test_re: [unclosed"])
def test_a_bad_pattern_is_shown_and_the_default_applies(project, text):
    start_feature(project)
    project.write({".specify/goldguard.yml": text})
    assert project.denies(write=UNIT)
    status, out, _ = project.send(write="app/tax.py")
    assert status == 0
    assert "goldguard.yml" in json.loads(out)["systemMessage"]


def test_a_lock_in_a_merge_conflict_still_holds(project):
    project.lock(["README.md"])
    lock = project.root / "specs/001-tax/lock.json"
    lock.write_text("<<<<<<< ours\n" + lock.read_text())
    assert project.denies(write="README.md")
    assert project.denies(write=TEST)
    status, _, err = project.send(write="app/tax.py")
    assert (status, "lock.json is damaged" in err) == (0, True)


def use_reference(project, commit):
    os.remove(project.root / "specs/001-tax/lock.json")
    project.write({"specs/001-tax/acceptance-tests.md": f"Reference: {commit}\n"})


def test_a_reference_locks_the_files_that_its_commit_added(project):
    use_reference(project, project.shell("git rev-parse --short locked"))
    assert project.denies(write=TEST)
    assert not project.denies(write=UNIT)


def test_a_lost_reference_falls_back_to_patterns(project):
    use_reference(project, "abcdef123")
    assert project.denies(write=UNIT)
    assert not project.denies(write="app/tax.py")


def test_the_end_of_a_shallow_clone_does_not_lock_everything(project):
    commit = project.shell(
        f"git clone -q --depth 1 -b locked file://{project.root} ../shallow; git rev-parse locked"
    )
    assert files_added(str(project.root.parent / "shallow"), commit) is None
    assert TEST in files_added(str(project.root), commit)


@pytest.mark.parametrize(
    ("text", "commit"),
    [
        ("# Tests\r\n\r\nReference: abc1234\r\n", "abc1234"),
        ("\ufeffRéférence\u00a0: ABC1234", "abc1234"),
        ("- **Reference:** `abc1234` (red)", "abc1234"),
        ("Reference: the manual\nReference: abc1234.", "abc1234"),
        ("Reference: <SHA>", None),
        ("Reference: --output=x", None),
        ("Cross-reference: abc1234", None),
    ],
)
def test_reference_lines_as_people_type_them(text, commit):
    assert reference_in(text) == commit


def test_a_phase_gives_its_role_only_to_agents_that_name_no_subagents(project):
    open_phase(project.root, "test-writer")
    assert not project.denies(write=TEST, agent="gemini")
    assert "goldguard phase end" in project.send(write="app/tax.py", agent="gemini")[2]
    assert project.denies(write=TEST, agent="claude")
    assert not project.denies(write="app/tax.py", agent="claude")
    assert project.shell("git status --porcelain") == ""
    close_phase(project.root)
    close_phase(project.root)
    assert current_phase(project.root) is None
    assert project.denies(write=TEST, agent="gemini")
    with pytest.raises(ValueError, match="test-writer"):
        open_phase(project.root, "main")


@pytest.mark.parametrize("name", ["vectors.yaml", "golden/_helper.py", "fixtures/one/fs/new.txt"])
def test_a_locked_feature_gains_no_oracle_files(project, name):
    assert project.denies(write=f"specs/001-tax/{name}")
    assert not project.denies(write=f"specs/001-tax/{name}", role="test-writer")


@needs("gofmt")
@pytest.mark.parametrize(("source", "is_denied"), [("package tax\n", False), ("package   tax\n", True)])
def test_gofmt_may_run_if_it_would_change_no_locked_file(project, source, is_denied):
    project.write({"tax/tax_test.go": source, "tax/tax.go": "package    tax\n"})
    project.lock(["tax/tax_test.go"])
    assert [project.denies(command) for command in ("go fmt ./...", "gofmt -w .")] == [is_denied] * 2
    assert project.denies("gofmt -r 'a -> b' -w .")


def test_a_lock_is_read_anew_though_it_keeps_its_size_and_time(project):
    lock = project.root / "specs/001-tax/lock.json"
    assert not project.denies(write="tests/locked/other.json")
    before = lock.stat()
    time.sleep(0.02)  # A tick of the kernel's clock for file times.
    lock.write_text(lock.read_text().replace("rates.json", "other.json"))
    os.utime(lock, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.denies(write="tests/locked/other.json")
