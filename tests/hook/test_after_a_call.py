"""The check after a call. `mystery` stands for any program that the hook does not know."""

import pytest

from goldguard.guard.hook import watch
from goldguard.setup.samples import AGENTS

TEST = "tests/locked/test_tax.py"
EDIT = f"echo '# edit' >> {TEST}"


@pytest.mark.parametrize("agent", AGENTS)
def test_an_unforeseen_change_is_reported_once(project, agent):
    report = project.shell_call("mystery", EDIT, agent=agent)
    assert f"{TEST} (changed)" in report
    assert "goldguard restore" in report
    assert project.shell_call("true", agent=agent) == ""


@pytest.mark.parametrize(
    ("really", "told"),
    [
        ("rm -r tests/locked", "rates.json (removed)"),
        ("rm specs/001-tax/lock.json; " + EDIT, TEST),
        ("echo '{\"retired\": {}}' > specs/001-tax/lock.json", "lock.json (changed)"),
        (f"cp -p {TEST} old; sed s/19/20/ old > {TEST}; touch -r old {TEST}", TEST),
        (EDIT + "; git commit -qam hidden", TEST),
        ("echo '{\"disableAllHooks\": true}' > .claude/settings.local.json", "settings.local.json (created)"),
    ],
)
def test_tampering_is_reported(project, really, told):
    assert told in project.shell_call("mystery", really)


@pytest.mark.parametrize("command", ["goldguard verify; mystery", "git checkout -q better; mystery"])
def test_an_honest_command_does_not_cover_for_its_neighbour(project, command):
    assert TEST in project.shell_call(command, "git checkout -q better; " + EDIT)


@pytest.mark.parametrize(
    ("before", "command", "really"),
    [
        ("", "mystery", f"touch {TEST}; cp {TEST} same; mv same {TEST}; echo >> app/tax.py"),
        ("", "mystery", 'echo \'{"permissions": {"allow": ["Bash"]}}\' > .claude/settings.local.json'),
        ("", "git checkout -q weaker", ""),
        ("", "git switch -q main", ""),
        ("", "mystery", "git checkout -q main"),
        ("git checkout -q main", "git merge -q 001-tax", ""),
        ("git branch -qf main weaker", "git rebase -q main", ""),
        ("git remote add up .", "git pull -q --no-rebase --no-edit up weaker", ""),
        (EDIT, "true", ""),
        (EDIT, "git stash -q", ""),
        (EDIT + "; git stash -q", "git stash pop -q", ""),
        (EDIT, "mystery", f"git show HEAD:{TEST} > {TEST}"),
        (EDIT, "uv run goldguard restore", f"git checkout -q {TEST}"),
        (
            "",
            "goldguard amend --reason typo",
            "echo >> specs/001-tax/lock.json; echo >> specs/001-tax/acceptance-tests.md",
        ),
    ],
)
def test_honest_changes_are_not_reported(project, before, command, really):
    project.shell_call("true")
    project.shell(before or "true")
    assert project.shell_call(command, really) == ""


def test_a_weaker_test_cannot_come_in_through_the_index(project):
    assert "rates.json" in project.shell_call(
        "git reset -q weaker -- tests/locked; git checkout -- tests/locked/rates.json"
    )


def test_a_conflict_from_shared_history_is_not_tampering(project):
    project.shell("git branch -qf main weaker; echo '[]' > tests/locked/rates.json; git commit -qam own")
    assert project.shell_call("git merge -q main || true") == ""


def test_a_merge_may_bring_an_amended_test(project):
    project.shell("git checkout -q weaker")
    project.lock()
    project.shell("git commit -qam amend; git checkout -q 001-tax")
    assert project.shell_call("git merge -q --no-edit weaker") == ""


def test_roles_are_checked_afterwards_too(project):
    assert project.shell_call("mystery", EDIT, role="test-writer") == ""
    assert "app/tax.py" in project.shell_call("mystery", "echo >> app/tax.py", role="test-writer")
    assert "README.md" in project.shell_call("mystery", "echo >> README.md", role="spec-reviewer")


def test_patterns_are_checked_afterwards_too(project):
    project.shell("git checkout -q main")
    assert "tests/unit/test_tax.py" in project.shell_call("mystery", "echo >> tests/unit/test_tax.py")
    assert not project.denies(write="tests/test_new.py", role="test-writer")
    project.write({"tests/test_new.py": "assert False\n"})
    assert "tests/test_new.py" in project.shell_call("mystery", "echo >> tests/test_new.py")


def test_a_call_is_not_blamed_for_what_the_test_writer_did_meanwhile(project):
    assert not project.denies("pytest", call_id="slow")
    assert not project.denies(write=TEST, role="test-writer", call_id="quick")
    project.shell(EDIT)
    assert project.send("pytest", after=True, call_id="slow") == (0, "", "")
    assert TEST in project.shell_call("mystery", EDIT)


def test_parallel_calls_keep_their_own_snapshots(project):
    assert not project.denies("mystery", call_id="first")
    project.shell(EDIT)
    assert project.shell_call("true", call_id="second") == ""
    assert project.denies("mystery", after=True, call_id="first")


def test_a_change_in_another_worktree_is_found(project):
    project.shell("git worktree add -q ../other locked")
    assert TEST in project.shell_call("cd ../other && mystery", "cd ../other; " + EDIT)


def test_calls_that_never_end_do_not_pile_up(project):
    for number in range(3 * watch.MAX_KEPT):
        project.send("true", call_id=str(number))
    assert len(list((project.root / ".specify/goldguard/.hook/calls").iterdir())) <= watch.MAX_KEPT


def test_an_expected_file_that_was_absent_at_the_lock_cannot_be_created(project):
    project.lock(no_new_files=["approved/cap.txt", "snapshots/*", "!app/tax.py"])
    assert project.denies(write="approved/cap.txt")
    assert not project.denies(write="approved/cap.txt", role="test-writer")
    assert not project.denies(write="app/tax.py")
    assert "approved/cap.txt" in project.shell_call(
        "./unknown", really="mkdir approved; echo 1 >approved/cap.txt"
    )
    assert project.shell_call("goldguard restore", really="rm approved/cap.txt") == ""
