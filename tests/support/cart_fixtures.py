"""Fixtures for the areas that test the lock and the verdict; their conftest.py imports them."""

import shutil

import pytest

from tests.support.cart import Cart, start_cart

_built = {}


@pytest.fixture
def cart(tmp_path, isolated):
    return start_cart(tmp_path / "cart")


@pytest.fixture
def locked(tmp_path, tmp_path_factory, isolated):
    """Locked once a process, and copied for each test."""
    if not _built:
        template = start_cart(tmp_path_factory.mktemp("locked") / "cart")
        template.call("lock", 0)
        _built["root"] = template.root
    return Cart(shutil.copytree(_built["root"], tmp_path.resolve() / "cart"))
