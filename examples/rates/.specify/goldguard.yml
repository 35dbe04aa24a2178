# The target "default": the command line, with each vector's args after it.
real_cmd: python -m rates
