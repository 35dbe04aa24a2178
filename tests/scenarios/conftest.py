from tests.sandbox.conftest import temporary  # noqa: F401
from tests.support.tools import bare_python, empty_environment  # noqa: F401
