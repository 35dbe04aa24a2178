"""The receipt for one ticket."""


def quote(ticket: object) -> dict[str, object]:
    raise NotImplementedError
