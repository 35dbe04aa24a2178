"""The stages that run locked checks: the tests, and mutation."""
