# The rest of the suite runs in `make test`; CI runs both.
test_cmd: python -m pytest -q --numprocesses=2 tests/acceptance
