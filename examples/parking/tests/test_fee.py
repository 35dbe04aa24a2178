"""Acceptance tests, for what holds over many tickets and so fits no single vector."""

from datetime import datetime, timedelta

import pytest
from parking.fee import quote

CAPS = {"motorcycle": 900, "car": 1800, "van": 2700}


def receipts(vehicle, longest_minutes, **more):
    for hour in range(0, 24, 5):
        entry = datetime(2026, 3, 14, hour, 10)
        for minutes in range(0, longest_minutes + 1, 45):
            times = {"entry": entry, "exit": entry + timedelta(minutes=minutes)}
            yield quote(
                {name: f"{time:%Y-%m-%dT%H:%M}" for name, time in times.items()} | more | {"vehicle": vehicle}
            )


@pytest.mark.parametrize("vehicle", CAPS)
def test_sc001_a_day_costs_one_cap_at_most(vehicle):
    assert max(receipt["total_cents"] for receipt in receipts(vehicle, 24 * 60)) == CAPS[vehicle]


def test_sc002_the_lines_add_up():
    for receipt in receipts("van", 72 * 60, validation_percent=33):
        assert sum(line["cents"] for line in receipt["lines"]) == receipt["total_cents"]


def test_the_order_of_the_lines():
    orders = {tuple(line["item"] for line in receipt["lines"]) for receipt in receipts("car", 24 * 60)}
    assert orders == {(), ("day",), ("night",), ("day", "night"), ("day", "cap"), ("day", "night", "cap")}
