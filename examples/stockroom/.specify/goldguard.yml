# The defaults serve: goldguard finds the pytest suite by itself.
