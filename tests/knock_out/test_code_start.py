"""The commit from before a feature's code."""

from goldguard.guard.lock.written_code import changed_production_files, code_start
from tests.knock_out.built import ledger_of, lock
from tests.support.scratch import FEATURE, Scratch


def start_and_files(project):
    feature, ledger = project.feature(), ledger_of(project)
    return code_start(feature, ledger), changed_production_files(feature, ledger)


def test_it_outlasts_a_squash_merge_and_a_renamed_folder(project):
    base = project.write({"old.py": "", "fare.py": ""}).commit()
    project.shell("git checkout -qb feature")
    checks = lock(project.write({"tests/test_fare.py": ""}))
    project.write({"fare.py": "RATE = 2\n", "README.md": "Fares\n"}).commit()
    project.write({"new.py": "", "tests/helper.py": ""})
    assert start_and_files(project) == (checks, {"fare.py", "new.py"})
    project.shell("git checkout -q main; git merge -q --squash feature; git commit -qm squashed")
    assert start_and_files(project) == (base, {"fare.py", "new.py"})
    project.shell(f"git mv {FEATURE} specs/001-another; git commit -qm renamed")
    assert start_and_files(project) == (base, {"fare.py", "new.py"})


def test_a_shallow_clone_cannot_tell(project, tmp_path):
    lock(project.write({"old.py": "", ".specify/keep": ""}))
    project.write({"fare.py": ""}).commit()
    project.shell(f"git clone -q --depth 2 file://$PWD {tmp_path}/clone")
    assert start_and_files(Scratch(tmp_path / "clone")) == (None, {"old.py", "fare.py"})


def test_a_lock_that_a_person_made_again_cannot_tell(project):
    lock(project.write({"old.py": ""}), by="person")
    assert start_and_files(project) == (None, {"old.py"})
