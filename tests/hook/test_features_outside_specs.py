"""Features that lie outside specs/."""

TEST = "tests/locked/test_tax.py"


def test_a_lock_outside_specs_is_guarded_from_when_git_tracks_it(project):
    project.shell("mkdir docs; mv specs docs")
    assert not project.denies(write=TEST)
    project.shell("git add -A")
    assert project.denies(write=TEST)
    assert project.denies("rm docs/specs/001-tax/lock.json")
    assert project.denies(write="docs/specs/001-tax/golden/new.py")
    assert "rates.json" in project.shell_call("./unknown", really="echo {} >tests/locked/rates.json")
    assert not project.denies(write="app/tax.py")


def test_other_files_of_that_name_are_no_locks(project):
    inner = {f"example/{name}": "{" for name in (".specify/x", "specs/1/spec.md", "specs/1/lock.json")}
    project.write({"vendor/lock.json": "{", **inner})
    project.shell("git add -A")
    assert project.send(write="vendor/lock.json") == (0, "", "")


def test_a_commit_message_is_no_command(project):
    assert not project.denies("goldguard lock --message approve")
