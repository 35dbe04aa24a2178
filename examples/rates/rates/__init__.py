"""Converts an expense claim to euros."""


class Refusal(Exception):
    """Why a claim was not converted."""

    def __init__(self, reason: str, status: int):
        super().__init__(reason)
        self.status = status
