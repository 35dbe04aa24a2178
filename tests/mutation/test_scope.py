import pytest

from goldguard.bridge import oracle as bridge
from goldguard.core.project import Project
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.written_code import EVERY_LINE, ScopeOptions, find_scope
from tests.mutation.tools import quick_mutation
from tests.support.copies import copy_of
from tests.support.in_process import call
from tests.support.scratch import Scratch


def lock(project, name):
    """A feature with one vector and no test is the quickest to lock."""
    project.write(
        {
            f"specs/{name}/spec.md": "# A feature\n\n- **FR-001**: It MUST work.\n",
            f"specs/{name}/vectors.yaml": "targets: {default: {real_cmd: 'true'}}\n"
            "vectors: [{id: v, covers: [FR-001], input: 1, output: 1}]\n",
        }
    )
    call(project, f"lock --feature {name}", status=0)


def append(project, file, text):
    project.shell(f"echo '{text}' >> {file}")
    return project.commit()


def scope(project, name, **scope_options):
    own = Project(project.root)
    return find_scope(own.feature(name), Ledger(own, bridge), ScopeOptions(**scope_options))


def start(root):
    project = Scratch.create(root)
    project.write({".specify/goldguard.yml": "fuzz: 0\n"})
    project.write({"shop.py": "".join(f"OLD_{number} = 0\n" for number in range(9))}).commit()
    lock(project, "001-a")


@pytest.fixture
def started(tmp_path, tmp_path_factory, isolated):
    return Scratch(copy_of(start, tmp_path / "project", tmp_path_factory))


def test_committed_and_uncommitted_lines_count_and_tests_and_moves_do_not(started):
    append(started, "shop.py", "A = 1")
    started.shell("git mv shop.py store.py; echo 'B = 1' >> store.py; git config diff.interHunkContext 9")
    started.write(
        dict.fromkeys(["new é.py", "tests/test_a.py", "conftest.py", "noxfile.py", "notes.md"], "X = 1\n")
    )
    assert scope(started, "001-a").lines == {"new é.py": EVERY_LINE, "store.py": {10, 11}}


def test_a_line_belongs_to_the_feature_that_was_locked_last_before_it(started):
    base = append(started, "shop.py", "A = 1")
    started.shell("git checkout -qb other HEAD~2")
    append(started, "aside.py", "ASIDE = 1")
    started.shell("git checkout -q main; git merge -q other")
    lock(started, "002-b")
    append(started, "shop.py", "B = 1")
    assert scope(started, "001-a").lines == {"shop.py": {10}}
    assert scope(started, "002-b").lines == {"shop.py": {11}}
    assert scope(started, "002-b", fork=started.shell(f"git rev-parse {base}~2")).lines["shop.py"] == {11}

    old = quick_mutation(started, "--all")["features"]["001-a"]
    assert (old["verdict"], old["tools"]) == ("NOT_RUN", [])
    assert "later features" in old["reason"]
    fork = started.shell("git rev-parse HEAD~2")
    assert scope(started, "001-a", fork=fork, among_all=True).has_landed
    assert not scope(started, "002-b", fork=fork, among_all=True).has_landed


def test_features_locked_before_any_code_share_it(started):
    lock(started, "002-b")
    append(started, "shop.py", "A = 1")
    assert scope(started, "001-a").lines == scope(started, "002-b").lines == {"shop.py": {10}}


def test_without_the_reference_commit_it_takes_a_base_or_paths(started, tmp_path):
    append(started, "shop.py", "A = 1")
    started.shell(f"git clone -q --depth 1 file://$PWD {tmp_path}/shallow")
    clone = Scratch(tmp_path.resolve() / "shallow").write({"fix.py": "FIX = 1\n"})
    assert "--base REF" in scope(clone, "001-a").reason
    head = clone.shell("git rev-parse HEAD")
    assert list(scope(clone, "001-a", fork=head).lines) == ["fix.py"]
    assert list(scope(clone, "001-a", paths=["shop.py"]).lines) == ["shop.py"]
    assert quick_mutation(clone, "--all --min-score 0.5", status=1)["verdict"] == "FAIL"
    assert quick_mutation(clone, "--all --min-score 0.5 --base HEAD")["features"]["001-a"]["landed"]


def test_a_file_stays_with_the_feature_whose_open_tasks_name_it(started):
    started.write({"specs/001-a/tasks.md": "- [ ] T001 Go on in shop.py\n"})
    started.write({"specs/002-b/tasks.md": "- [ ] T001 Write other.py\n"}).commit()
    lock(started, "002-b")
    append(started, "shop.py", "A = 1")
    append(started, "other.py", "B = 1")
    started.write({"specs/001-a/tasks.md": "- [ ] T001 Go on in other.py\n"}).commit()
    assert [list(scope(started, name).lines) for name in ("001-a", "002-b")] == [["shop.py"], ["other.py"]]
