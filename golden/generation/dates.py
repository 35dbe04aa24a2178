"""Variations of an ISO date or time that are still dates: month ends, leap days, and spans between fields."""

import calendar
import re
from datetime import datetime, timedelta

from goldguard.golden.generation.dice import Dice

DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_YEARS = (1900, 1999, 2000, 2020, 2023, 2024, 2038, 2100)
_SPANS = (0, 1, 1, 2, 6, 7, 28, 30, 31, 365, 366)


def moved_date(text: str, dice: Dice) -> str:
    """`text` matches DATE."""
    others = [found[0] for other in dice.texts if (found := DATE.search(other))]
    try:
        start = datetime.fromisoformat(dice.pick(others) if others and dice.roll() < 0.6 else text)
        moved = _moved(start, len(text) > 10, dice)
    except (ValueError, OverflowError):
        return text
    return moved.isoformat(text[10:11] or "T")[: len(text)]


def _moved(start: datetime, has_time: bool, dice: Dice) -> datetime:
    roll = dice.roll()
    if roll < 0.5:
        constants = [number for number in dice.hints.numbers if 0 < number <= 1500]
        span = int(dice.pick(constants if constants and dice.roll() < 0.5 else _SPANS))
        units = dice.pick((1, 1, 60, 1440)) if has_time else 1440
        slack = dice.pick((0, 0, 1, -1)) * (1 if has_time else 1440)
        return start + timedelta(minutes=dice.pick((1, 1, 1, -1)) * span * units + slack)
    if roll < 0.65 and has_time:
        return start.replace(hour=dice.below(24), minute=dice.pick((0, 0, 59, 30, dice.below(60))))
    if roll < 0.78:
        return start.replace(year=start.year + dice.pick((1, -1, 4, dice.between(-70, 70))))
    year = dice.pick(_YEARS) if dice.roll() < 0.4 else start.year
    month = dice.pick((1, 2, 2, 3, 12, dice.between(1, 12), dice.between(1, 12)))
    last = calendar.monthrange(year, month)[1]
    return start.replace(year, month, dice.pick((1, last, last, dice.between(1, last))))
