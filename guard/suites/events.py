"""The pipe on which our reporters send their events. What was sent cannot be rewritten.

Several runners may write at once, so an event travels in pieces that a pipe keeps whole. Each piece is a
line: the sender's name, the piece's number, `+` if more follows or else `.`, and the text.
"""

import os
import selectors
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

MAX_REPORT_BYTES = 256 * 2**20
# A runner pays for waking us, so a trickle of events gathers in the pipe for a moment.
_TRICKLE_BYTES, _PAUSE_SECONDS = 4096, 0.005


@dataclass
class Report:
    """One sender's events, as JSON. It is damaged if a piece was lost, repeated or made up."""

    events: list[bytes] = field(default_factory=list)
    is_damaged: bool = False


@contextmanager
def received_reports(folder: Path) -> Iterator[list[Report]]:
    """Listen in the folder. The list is filled when the block ends."""
    path, reports = folder / "events", list[Report]()
    os.mkfifo(path, 0o600)
    with ExitStack() as cleanup:
        # Holding both ends keeps the pipe open between one runner and the next.
        pipe, (stop, stopper) = os.open(path, os.O_RDWR | os.O_NONBLOCK), os.pipe()
        for descriptor in (pipe, stop, stopper):
            cleanup.callback(os.close, descriptor)
        cleanup.callback(path.unlink, missing_ok=True)
        path.chmod(0o200)
        reading = cleanup.enter_context(ThreadPoolExecutor(1)).submit(_read, pipe, stop)
        try:
            yield reports
        finally:
            os.write(stopper, b".")
        reports += _by_sender(reading.result())


def _read(pipe: int, stop: int) -> bytes:
    received = bytearray()
    with selectors.PollSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        selector.register(stop, selectors.EVENT_READ)
        while True:
            is_last = any(key.fd == stop for key, _ in selector.select())
            chunk = b""
            with suppress(BlockingIOError):
                chunk = os.read(pipe, 2**20)
            received += chunk
            del received[MAX_REPORT_BYTES:]
            if is_last:
                return bytes(received)
            if len(chunk) < _TRICKLE_BYTES:
                time.sleep(_PAUSE_SECONDS)


def _by_sender(received: bytes) -> list[Report]:
    senders: dict[bytes, list[bytes]] = {}
    for line in filter(None, received.split(b"\n")):
        sender, _, piece = line.partition(b" ")
        senders.setdefault(sender, []).append(piece)
    return [_joined(pieces) for pieces in senders.values()]


def _joined(pieces: list[bytes]) -> Report:
    report, event = Report(), bytearray()
    for expected, piece in enumerate(pieces):
        number, _, text = piece.partition(b" ")
        report.is_damaged |= number != b"%d" % expected
        event += text[1:]
        if text[:1] != b"+":
            report.events.append(bytes(event))
            event.clear()
    return report
