"""The converter with a bug that its output never shows: it asks the service even for a rate that it has."""

import sys

from rates import __main__ as command
from rates import source


def rate_for(database, day, currency):
    database.execute("delete from rates where day = ? and currency = ?", (day.isoformat(), currency))
    return source.rate_for(database, day, currency)


command.rate_for = rate_for
sys.exit(command.main())
