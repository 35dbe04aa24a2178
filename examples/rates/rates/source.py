"""A day's rate: from the database if it is there, else from the rate service."""

import json
import sqlite3
import urllib.error
import urllib.request
from datetime import date
from decimal import Decimal

from rates import Refusal

SERVICE = "https://api.rates.test/v1/rates"
ATTEMPTS = 3
NO_RATE = 3


def rate_for(database: sqlite3.Connection, day: date, currency: str) -> Decimal:
    if currency == "EUR":
        return Decimal(1)
    key = (day.isoformat(), currency)
    if kept := database.execute("select eur from rates where day = ? and currency = ?", key).fetchone():
        return Decimal(kept[0])
    rate = _fetch(day, currency)
    with database:
        database.execute("insert into rates (day, currency, eur) values (?, ?, ?)", (*key, rate))
    return Decimal(rate)


def _fetch(day: date, currency: str) -> str:
    request = urllib.request.Request(
        f"{SERVICE}/{day}?from={currency}", headers={"Accept": "application/json"}
    )
    for _ in range(ATTEMPTS):
        try:
            with urllib.request.urlopen(request, timeout=5) as reply:
                return json.load(reply)["eur"]
        except urllib.error.HTTPError as error:
            reason = f"the service answered {error.code}"
            if error.code != 503:
                break
        except OSError as error:
            reason = str(error)
            break
    raise Refusal(f"no rate for {currency} on {day}: {reason}", NO_RATE)
