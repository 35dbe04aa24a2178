"""How much to order."""


def boxes_to_order(level: int, target: int, box: int) -> int:
    return 0 if 2 * level > target else -((level - target) // box)
