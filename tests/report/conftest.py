from tests.support.cart_fixtures import cart, locked  # noqa: F401
