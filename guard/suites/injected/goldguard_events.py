"""Sending the events that guard/suites/events.py receives. It runs in any Python from 3.8 on."""

from __future__ import annotations

import json
import os
from itertools import count
from typing import Any

_PIECE = 440  # With its header, within the 512 bytes that every system writes to a pipe in one go.


class Sender:
    """One runner's end of the pipe."""

    def __init__(self, folder: str, runner: str):
        self._pipe = os.open(os.path.join(folder, "events"), os.O_WRONLY)
        self._name, self._numbers = os.urandom(8).hex(), count()
        # Tests may patch either.
        self._write, self._encode = os.write, json.JSONEncoder().encode
        self.send("start", runner=runner)

    def send(self, event: str, **details: Any) -> None:
        text = self._encode({"event": event, **details})
        for start in range(0, len(text), _PIECE):
            mark = "+" if start + _PIECE < len(text) else "."
            line = f"{self._name} {next(self._numbers)} {mark}{text[start : start + _PIECE]}\n"
            self._write(self._pipe, line.encode())
