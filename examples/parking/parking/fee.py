"""The tariff, in cents, and the receipt for one ticket."""

from typing import NamedTuple

from parking.ticket import read_stay


class Tariff(NamedTuple):
    day: int
    night: int
    cap: int


TARIFFS = {
    "motorcycle": Tariff(day=75, night=25, cap=900),
    "car": Tariff(day=150, night=50, cap=1800),
    "van": Tariff(day=225, night=75, cap=2700),
}
GRACE_MINUTES = 15
SLOT_MINUTES = 30
MINUTES_A_DAY = 24 * 60
SLOTS_A_DAY = MINUTES_A_DAY // SLOT_MINUTES
DAYTIME = range(6 * 60, 20 * 60)


def quote(ticket: object) -> dict[str, object]:
    """Return the receipt for a ticket, or raise ValueError if it is refused."""
    stay = read_stay(ticket)
    tariff = TARIFFS[stay.vehicle]
    slots = 0 if stay.minutes <= GRACE_MINUTES else (stay.minutes + SLOT_MINUTES - 1) // SLOT_MINUTES

    # Every full 24 hours costs the same, so only two periods need pricing.
    full_periods, last_slots = divmod(slots, SLOTS_A_DAY)
    full = price_period(tariff, stay.start, SLOTS_A_DAY)
    last = price_period(tariff, stay.start, last_slots)
    amounts = {item: full_periods * full[item] + last[item] for item in full}
    amounts["validation"] = -((sum(amounts.values()) * stay.validation_percent + 50) // 100)

    lines = [{"item": item, "cents": cents} for item, cents in amounts.items() if cents]
    return {"lines": lines, "total_cents": sum(amounts.values())}


def price_period(tariff: Tariff, start: int, slots: int) -> dict[str, int]:
    day_slots = sum((start + slot * SLOT_MINUTES) % MINUTES_A_DAY in DAYTIME for slot in range(slots))
    day = day_slots * tariff.day
    night = (slots - day_slots) * tariff.night
    return {"day": day, "night": night, "cap": min(0, tariff.cap - day - night)}
