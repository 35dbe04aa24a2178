from tests.support.cart_fixtures import amended, cart, locked  # noqa: F401
from tests.support.tools import bare_pytest  # noqa: F401
