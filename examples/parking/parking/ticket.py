"""Read a ticket, raising ValueError for one that must be refused."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

FIELDS = ("entry", "exit", "vehicle", "validation_percent")
VEHICLES = ("motorcycle", "car", "van")
TIMESTAMP = re.compile(r"(20\d\d)-(\d\d)-(\d\d)T(\d\d):(\d\d)", re.ASCII)
LONGEST_STAY = timedelta(days=30)


class Stay(NamedTuple):
    start: int  # minutes after midnight
    minutes: int
    vehicle: str
    validation_percent: int


def read_stay(ticket: object) -> Stay:
    if not isinstance(ticket, dict):
        raise ValueError("the ticket must be a JSON object")
    if unknown := [field for field in ticket if field not in FIELDS]:
        raise ValueError(f"unknown field {unknown[0]!r}")
    entry = read_time("entry", ticket.get("entry"))
    length = read_time("exit", ticket.get("exit")) - entry
    if not timedelta(0) <= length <= LONGEST_STAY:
        raise ValueError("exit must be 0 to 30 days after entry")
    vehicle = ticket.get("vehicle", "car")
    if vehicle not in VEHICLES:
        raise ValueError("vehicle must be motorcycle, car or van")
    percent = ticket.get("validation_percent", 0)
    if type(percent) not in (int, float) or not 0 <= percent <= 100 or percent % 1:
        raise ValueError("validation_percent must be a whole number from 0 to 100")
    return Stay(entry.hour * 60 + entry.minute, length // timedelta(minutes=1), vehicle, int(percent))


def read_time(field: str, value: object) -> datetime:
    if isinstance(value, str) and (match := TIMESTAMP.fullmatch(value)):
        year, month, day, hour, minute = map(int, match.groups())
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute)
    raise ValueError(f"{field} must be a time such as 2026-03-14T08:30, in the years 2000 to 2099")
