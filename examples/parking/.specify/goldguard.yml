# The target "default": the Python calculator, given one ticket as JSON on stdin.
real_cmd: python -m parking
input_method: stdin

# The Go and Node.js programs have tests of their own, which need their toolchains.
test_cmd: python -m pytest -q tests
