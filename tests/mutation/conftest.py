import hashlib
import os

import pytest

from tests.mutation.tools import gremlins_folder
from tests.support.copies import copy_of
from tests.support.scratch import Scratch
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def planted(project, tmp_path_factory):
    """Plants a tree in the empty project. Trees that differ only in their code share one run of `lock`."""

    def plant(tree):
        def lock(root):
            tree.lock(Scratch.create(root))

        variant = hashlib.sha256(repr((tree.skeleton, tree.locked)).encode()).hexdigest()
        copy_of(lock, project.root, tmp_path_factory, variant)
        return project.write(tree.code)

    return plant


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    """The folder in which goldguard makes its copies."""
    folder = tmp_path_factory.mktemp("t").resolve()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def gremlins(isolated, monkeypatch):
    monkeypatch.setenv("GOBIN", os.fspath(gremlins_folder()))
