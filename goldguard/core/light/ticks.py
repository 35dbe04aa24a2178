"""Counting the boxes of a task list."""

_MARKERS = "-*+0123456789.)"


def count_ticks(text: str) -> tuple[int, int]:
    """How many items are ticked, and how many there are."""
    items = (line.strip() for line in text.splitlines())
    boxes = [
        item.lstrip(_MARKERS).lstrip()[:4].rstrip() for item in items if item[:1] and item[0] in _MARKERS
    ]
    ticked = sum(box in ("[x]", "[X]") for box in boxes)
    return ticked, ticked + boxes.count("[ ]")
