"""A local port that leads to a team's server, and admits only the databases that goldguard made there.

Confinement goes by host and port. Without this, a program could reach every database of that server.
"""

import asyncio
import re
import struct
import threading
from collections.abc import Container
from contextlib import suppress

_WISHES_FOR_ENCRYPTION = (80877103, 80877104)
_CANCEL = 80877102
_LONGEST_START = 10_000
# The server itself refuses it among other statements.
_BLANK = rb"(?:[\s;]|--[^\n]*|/\*.*?\*/)*+"
_DROP = re.compile(_BLANK + rb"drop\b" + _BLANK + rb"database\b", re.IGNORECASE | re.DOTALL)


class Gate:
    """Passes connections on in a thread of its own. `host` is a name, or the folder of a Unix socket."""

    def __init__(self, host: str, port: int, admitted: Container[str]):
        self._host, self._port, self._admitted = host, port, admitted
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
        self.port: int = self._server.sockets[0].getsockname()[1]
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._server.close)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, struct.error):
            while _code(start := await _message(reader)) in _WISHES_FOR_ENCRYPTION:
                writer.write(b"N")
            if _code(start) == _CANCEL or (name := _database(start)) in self._admitted:
                their_reader, their_writer = await self._connect()
                their_writer.write(start)
                await asyncio.gather(
                    _pass_requests(reader, their_writer, writer), _pass_on(their_reader, writer)
                )
            else:
                writer.write(_refusal(f"admits only the database in DATABASE_URL, and not {name!r}"))
                await writer.drain()
        writer.close()

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        if self._host.startswith("/"):
            return await asyncio.open_unix_connection(f"{self._host}/.s.PGSQL.{self._port}")
        return await asyncio.open_connection(self._host, self._port)


async def _message(reader: asyncio.StreamReader) -> bytes:
    head = await reader.readexactly(4)
    if not 8 <= (size := int.from_bytes(head)) <= _LONGEST_START:
        raise EOFError
    return head + await reader.readexactly(size - 4)


def _code(message: bytes) -> int:
    return int.from_bytes(message[4:8])


def _database(start: bytes) -> str:
    words = start[8:].split(b"\0")
    given = dict(zip(words[::2], words[1::2], strict=False))
    # A connection for replication is to the whole server.
    return "" if b"replication" in given else given.get(b"database", b"").decode(errors="replace")


def _refusal(reason: str) -> bytes:
    fields = f"SFATAL\0C28000\0Mgoldguard {reason}\0\0".encode()
    return b"E" + struct.pack("!I", len(fields) + 4) + fields


async def _pass_requests(
    reader: asyncio.StreamReader, server: asyncio.StreamWriter, client: asyncio.StreamWriter
) -> None:
    """Pass on all but DROP DATABASE, which reaches any database from within ours. No function can run it."""
    with suppress(OSError, EOFError, ValueError):
        while head := await reader.readexactly(5):
            body = await reader.readexactly(int.from_bytes(head[1:]) - 4)
            # A prepared statement has its name first.
            text = {b"Q": body, b"P": body.partition(b"\0")[2]}.get(head[:1], b"")
            if _DROP.match(text):
                client.write(_refusal("lets no database be dropped on this server"))
                break
            server.write(head + body)
            await server.drain()
    server.close()


async def _pass_on(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    writer.close()
