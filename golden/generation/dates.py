"""Variations of an ISO date or time that are still dates: month ends, leap days, and spans between fields."""

import calendar
import re
from datetime import datetime, timedelta

from goldguard.golden.generation.randomness import RandomSource

DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?", re.ASCII)
_YEARS = (1900, 1999, 2000, 2020, 2023, 2024, 2038, 2100)
_SPANS = (0, 1, 1, 2, 6, 7, 28, 30, 31, 365, 366)


def moved_date(text: str, rng: RandomSource) -> str:
    """Another date in the form of `text`, which matches DATE."""
    others = [found[0] for other in rng.texts if (found := DATE.search(other))]
    try:
        start = datetime.fromisoformat(rng.pick(others) if others and rng.random() < 0.6 else text)
        moved = _moved(start, len(text) > 10, rng)
    except (ValueError, OverflowError):
        return text
    return moved.isoformat(text[10:11] or "T")[: len(text)]


def _moved(start: datetime, has_time: bool, rng: RandomSource) -> datetime:
    chance = rng.random()
    if chance < 0.5:
        constants = [number for number in rng.hints.numbers if 0 < number <= 1500]
        span = int(rng.pick(constants if constants and rng.random() < 0.5 else _SPANS))
        units = rng.pick((1, 1, 60, 1440)) if has_time else 1440
        slack = rng.pick((0, 0, 1, -1)) * (1 if has_time else 1440)
        return start + timedelta(minutes=rng.pick((1, 1, 1, -1)) * span * units + slack)
    if chance < 0.65 and has_time:
        return start.replace(hour=rng.below(24), minute=rng.pick((0, 0, 59, 30, rng.below(60))))
    if chance < 0.78:
        return start.replace(year=start.year + rng.pick((1, -1, 4, rng.between(-70, 70))))
    year = rng.pick(_YEARS) if rng.random() < 0.4 else start.year
    month = rng.pick((1, 2, 2, 3, 12, rng.between(1, 12), rng.between(1, 12)))
    last = calendar.monthrange(year, month)[1]
    return start.replace(year, month, rng.pick((1, last, last, rng.between(1, last))))
