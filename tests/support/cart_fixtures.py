"""The cart at each stage that several tests start from. tests/AREA/conftest.py imports those that it uses."""

import pytest

from tests.support.cart import FIX, ORACLE, TEST, Cart, start_cart
from tests.support.copies import copy_of


def prepared(build):
    """Turn a function that builds a cart at a path into a fixture that gives each test a copy."""

    @pytest.fixture(name=build.__name__)
    def copy(tmp_path, tmp_path_factory, isolated):
        return Cart(copy_of(build, tmp_path / "cart", tmp_path_factory))

    return copy


@pytest.fixture
def cart(tmp_path, isolated):
    return start_cart(tmp_path / "cart")


@prepared
def locked(root):
    start_cart(root).call("lock", 0)


@prepared
def locked_with_oracle(root):
    start_cart(root).write(ORACLE).call("lock", 0)


@prepared
def amended(root):
    """Locked, with an amendment that waits for acceptance."""
    cart = start_cart(root)
    cart.call("lock", 0)
    cart.edit(TEST, *FIX).call("amend --reason sum", 0)
