# The target "default": the Python calculator, given one ticket as JSON on stdin.
real_cmd: python -m parking
input_method: stdin
