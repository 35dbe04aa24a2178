"""Fixtures for the areas that test the lock and the verdict; their conftest.py imports them."""

import pytest

from tests.support.cart import Cart, start_cart
from tests.support.copies import copy_of


@pytest.fixture
def cart(tmp_path, isolated):
    return start_cart(tmp_path / "cart")


def _lock_cart(root):
    start_cart(root).call("lock", 0)


@pytest.fixture
def locked(tmp_path, tmp_path_factory, isolated):
    return Cart(copy_of(_lock_cart, tmp_path / "cart", tmp_path_factory))
