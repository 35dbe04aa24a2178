"""The parking fee as spec.md words it: walk through the stay, one half hour at a time."""

from datetime import datetime, timedelta
from random import Random
from typing import Any

DAY_RATE = {"motorcycle": 75, "car": 150, "van": 225}
NIGHT_RATE = {"motorcycle": 25, "car": 50, "van": 75}
CAP = {"motorcycle": 900, "car": 1800, "van": 2700}
TIME_FORMAT = "%Y-%m-%dT%H:%M"


def execute(input_data: Any) -> dict[str, Any]:
    entered, left, vehicle, percent = read_ticket(input_data)
    if left - entered <= timedelta(minutes=15):  # FR-001
        return {"lines": [], "total_cents": 0}

    day = night = cap = paid_this_period = 0
    clock = entered
    while clock < left:
        if clock.time() == entered.time():  # FR-003: another 24 hours begin
            paid_this_period = 0
        if 6 <= clock.hour <= 19:  # FR-002
            price = DAY_RATE[vehicle]
            day += price
        else:
            price = NIGHT_RATE[vehicle]
            night += price
        paid_this_period += price
        if paid_this_period > CAP[vehicle]:
            cap += paid_this_period - CAP[vehicle]
            paid_this_period = CAP[vehicle]
        clock += timedelta(minutes=30)

    fee = day + night - cap
    discount, hundredths = divmod(fee * percent, 100)
    if hundredths >= 50:  # FR-004
        discount += 1

    lines = [  # FR-005
        {"item": "day", "cents": day},
        {"item": "night", "cents": night},
        {"item": "cap", "cents": -cap},
        {"item": "validation", "cents": -discount},
    ]
    return {"lines": [line for line in lines if line["cents"] != 0], "total_cents": fee - discount}


def read_ticket(ticket: Any) -> tuple[datetime, datetime, str, int]:
    """FR-006 and FR-007: raise ValueError for a ticket that must be refused."""
    if not isinstance(ticket, dict):
        raise ValueError("the ticket is not an object")
    for field in ticket:
        if field not in ["entry", "exit", "vehicle", "validation_percent"]:
            raise ValueError(f"{field} is not a field")
    entered = read_time(ticket, "entry")
    left = read_time(ticket, "exit")
    if not entered <= left <= entered + timedelta(days=30):
        raise ValueError("exit is not within 30 days after entry")
    vehicle = ticket.get("vehicle", "car")
    if vehicle not in ["motorcycle", "car", "van"]:
        raise ValueError("vehicle is unknown")
    percent = ticket.get("validation_percent", 0)
    if isinstance(percent, bool) or percent not in range(101):
        raise ValueError("validation_percent is not one of 0 to 100")
    return entered, left, vehicle, int(percent)


def read_time(ticket: dict[str, Any], field: str) -> datetime:
    text = ticket.get(field)
    try:
        time = datetime.strptime(str(text), TIME_FORMAT)
    except ValueError:
        raise ValueError(f"{field} is not a time") from None
    # strptime also takes "2026-3-4T8:30", so the time must print back as it came.
    if time.strftime(TIME_FORMAT) != text or not 2000 <= time.year <= 2099:
        raise ValueError(f"{field} is in the wrong form or century")
    return time


def generate(rng: Random) -> dict[str, Any]:
    """A likely ticket. Two random strings are almost never a pair of times, so pricing would go untried."""
    entered = datetime(2026, 1, 1) + timedelta(days=rng.randrange(1100), minutes=rng.randrange(24 * 60))
    longest = rng.choice([60, 12 * 60, 3 * 24 * 60, 35 * 24 * 60])
    left = entered + timedelta(minutes=rng.randint(-5, longest))
    return {
        "entry": entered.strftime(TIME_FORMAT),
        "exit": left.strftime(TIME_FORMAT),
        "vehicle": rng.choice(["motorcycle", "car", "van"]),
        "validation_percent": rng.choice([0, rng.randint(-5, 105)]),
    }
