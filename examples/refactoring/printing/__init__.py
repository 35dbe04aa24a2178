"""Reading the "Pages" field of a print dialog."""

import re

LAST_PAGE = 50
_PART = re.compile(r"([0-9]+)(?:-([0-9]+))?")


def pages(text: str) -> list[int]:
    parts = filter(None, text.replace(" ", "").split(","))
    return sorted({page for part in parts for page in span(part)})


def span(part: str) -> range:
    found = _PART.fullmatch(part)
    if found is None:
        raise ValueError(f"not a page or a range: {part}")
    first, last = sorted([int(found[1]), int(found[2] or found[1])])
    if first < 1 or last > LAST_PAGE:
        raise ValueError(f"outside pages 1 to {LAST_PAGE}: {part}")
    return range(first, last + 1)
