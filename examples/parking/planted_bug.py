"""The Python calculator with an off-by-one: a stay of exactly 15 minutes is charged."""

import sys

from parking import fee
from parking.__main__ import main

# The same as writing `<` for `<=` in the grace period check.
fee.GRACE_MINUTES -= 1
sys.exit(main())
