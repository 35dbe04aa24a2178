import pytest

from tests.delivery.library import Library, first_story_built, start_library
from tests.support.copies import copy_of
from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def library(tmp_path, isolated):
    return start_library(tmp_path / "library")


@pytest.fixture
def delivered(tmp_path, tmp_path_factory, isolated):
    return Library(copy_of(first_story_built, tmp_path / "library", tmp_path_factory))
