import os

from goldguard.core.project import Project
from goldguard.guard.repository.checkout import project_copy
from tests.support.scratch import Scratch


def test_a_commit_in_a_subfolder_of_the_repository(project):
    inner = Scratch.create(project.root / "my app")
    project.write({"shared.txt": "", ".gitattributes": "*.py export-ignore\n"})
    inner.write({"cart.py": "old", "test_é.py": "old"})
    commit = project.commit()
    inner.write({"cart.py": "new", "test_é.py": "new", "extra.py": ""})
    state = "git status --short; git worktree list; find .git -type f | sort | xargs cksum"
    project.shell(state)
    before = project.shell(state)
    with project_copy(Project(inner.root), commit=commit) as copy:
        root = copy.root
        assert {path.name: path.read_text() for path in root.glob("*.py")} == {
            "cart.py": "old",
            "test_é.py": "old",
        }
        assert (root.parent / "shared.txt").exists()
    assert not root.exists()
    assert project.shell(state) == before


def test_packages_are_linked_and_a_workspace_stays_in_the_copy(project):
    project.write({"packages/cart/index.js": "", "node_modules/left/index.js": ""})
    project.write({".gitignore": "node_modules/\n"}).commit()
    (project.root / "node_modules/@shop").mkdir()
    os.symlink("../../packages/cart", project.root / "node_modules/@shop/cart")
    with project_copy(Project(project.root), commit="HEAD") as copy:
        modules = copy.root / "node_modules"
        assert (modules / "left").resolve() == project.root / "node_modules/left"
        assert (modules / "@shop/cart").resolve() == copy.root / "packages/cart"
