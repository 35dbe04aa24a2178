from tests.support.tools import bare_python, empty_environment  # noqa: F401
