# The target "default": the new parser. Where the old one raises ValueError, the new one must fail too.
call: printing:pages
errors: [ValueError]
