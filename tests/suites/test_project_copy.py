import os
import sys
import sysconfig

import pytest

from goldguard.core.errors import InputError
from goldguard.core.project import Project
from goldguard.guard.repository.checkout import project_copy
from tests.support.scratch import Scratch

FINDER = """import sys, importlib.util
MAPPING = {"cart": %r}
class Finder:
    def find_spec(name, path=None, target=None):
        if name in MAPPING:
            return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py")
sys.meta_path.append(Finder)
"""


def test_a_commit_with_an_overlay_in_a_subfolder_of_the_repository(project):
    inner = Scratch.create(project.root / "my app")
    project.write({"shared.txt": "", ".gitattributes": "*.py export-ignore\n"})
    inner.write({"cart.py": "old", "gone.py": "", "test_é.py": "old"})
    commit = project.commit()
    inner.write({"cart.py": "new", "test_é.py": "new", "extra.py": ""})
    state = "git status --short; git worktree list; find .git -type f | sort | xargs cksum"
    project.shell(state)
    before = project.shell(state)
    with project_copy(Project(inner.root), commit=commit, overlay=["test_é.py"], remove=["gone.py"]) as copy:
        root = copy.project.root
        assert {path.name: path.read_text() for path in root.glob("*.py")} == {
            "cart.py": "old",
            "test_é.py": "new",
        }
        assert (root.parent / "shared.txt").exists()
    assert not root.exists()
    assert project.shell(state) == before


@pytest.mark.parametrize("install", ["path", "finder"])
def test_an_editable_install_leads_into_the_copy(project, install):
    project.write({"src/cart/__init__.py": "print('original')", ".gitignore": ".venv\n"}).commit()
    project.run(sys.executable, "-m", "venv", "--without-pip", ".venv", status=0)
    packages = sysconfig.get_path("purelib", "venv", {"base": str(project.root / ".venv")})
    if install == "path":
        project.write({f"{packages}/cart.pth": str(project.root / "src")})
    else:
        finder = {f"{packages}/__editable___cart.py": FINDER % str(project.root / "src/cart")}
        project.write(finder | {f"{packages}/cart.pth": "import __editable___cart"})
    with project_copy(Project(project.root), commit="HEAD") as copy:
        copied = Scratch(copy.project.root).write({"src/cart/__init__.py": "print('copy')"})
        assert copied.run(".venv/bin/python", "-c", "import cart", **copy.env).out == "copy\n"
        assert (copied.root / ".venv").is_symlink()


def test_packages_are_linked_and_a_workspace_stays_in_the_copy(project):
    project.write({"packages/cart/index.js": "", "node_modules/left/index.js": ""})
    project.write({".gitignore": "node_modules/\n"}).commit()
    (project.root / "node_modules/@shop").mkdir()
    os.symlink("../../packages/cart", project.root / "node_modules/@shop/cart")
    with project_copy(Project(project.root), commit="HEAD") as copy:
        modules = copy.project.root / "node_modules"
        assert (modules / "left").resolve() == project.root / "node_modules/left"
        assert (modules / "@shop/cart").resolve() == copy.project.root / "packages/cart"


def test_nothing_is_removed_through_a_link(project):
    project.write({"data/kept.txt": ""})
    os.symlink(project.root / "data", project.root / "link")
    commit = project.commit()
    with (
        pytest.raises(InputError),
        project_copy(Project(project.root), commit=commit, remove=["link/kept.txt"]),
    ):
        pass
    assert (project.root / "data/kept.txt").exists()
