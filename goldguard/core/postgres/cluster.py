"""A cluster made from the installed programs, which ends when goldguard does, however that happens."""

import os
import pwd
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psycopg

from goldguard.core.environment import POSTGRES_VARIABLE
from goldguard.core.errors import InputError
from goldguard.core.interrupts import uninterrupted
from goldguard.core.postgres.programs import programs_folder
from goldguard.core.removal import remove_tree
from goldguard.core.supervisor import SPARED

_OTHERWISE = (
    f"Or name a server in {POSTGRES_VARIABLE}, such as postgresql://postgres:password@localhost:5432."
)
_INSTALLS = "`apt install postgresql`, `dnf install postgresql-server` or `brew install postgresql`"
_SECONDS = 120
# The shell outlives a goldguard that is killed: it waits for its stdin to close, and then cleans up.
_SCRIPT = """
programs=$1 folder=$2; shift 2
{
    "$programs/initdb" -D "$folder/data" -U goldguard --pwfile="$folder/password" -A md5 \\
        -E UTF8 --no-locale -N && exec "$programs/postgres" -D "$folder/data" "$@"
} >"$folder/log" 2>&1 &
server=$!
read -r _
while kill -QUIT $server 2>/dev/null; do sleep 0.02; done
rm -rf "$folder"
"""
_SETTINGS = """listen_addresses=127.0.0.1 unix_socket_directories= max_connections=300 shared_buffers=32MB
    fsync=off full_page_writes=off synchronous_commit=off autovacuum=off dynamic_shared_memory_type=mmap
    timezone=UTC""".split()


def start_cluster(cleanup: ExitStack) -> str:
    """Start a cluster that `cleanup` ends, and return its superuser's URL."""
    if not (programs := programs_folder()):
        remedy = f"Install it with {_INSTALLS}. {_OTHERWISE}"
        raise InputError("PostgreSQL is needed, and its programs were not found.", remedy)
    password, account, port = secrets.token_hex(16), _account(), _unused_port()
    options = [f"--{setting}" for setting in (*_SETTINGS, f"port={port}")]
    with uninterrupted():
        # Another user may not get through to root's own temporary folder.
        folder = Path(tempfile.mkdtemp(prefix="goldguard-postgres-", dir="/tmp" if account else None))
        cleanup.callback(remove_tree, folder)
    (folder / "password").write_text(password)
    try:
        if account:
            os.chown(folder / "password", account["user"], account["group"])
            os.chown(folder, account["user"], account["group"])
        shell = subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, "sh", programs, str(folder), *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            start_new_session=True,
            **account,
        )
    except OSError as error:
        raise InputError(f"PostgreSQL could not be started: {error.strerror}.", _OTHERWISE) from None
    SPARED.add(shell.pid)
    cleanup.callback(shell.communicate)
    url = f"postgresql://goldguard:{password}@127.0.0.1:{port}/postgres"
    _wait_until_up(url, shell.pid, folder / "log")
    return url


def _wait_until_up(url: str, shell: int, log: Path) -> None:
    from goldguard.core.process_tree import living_descendants

    deadline = time.monotonic() + _SECONDS
    while time.monotonic() < deadline and (not log.exists() or living_descendants(shell)):
        with suppress(psycopg.OperationalError), psycopg.connect(url, sslmode="disable", connect_timeout=5):
            return
        time.sleep(0.05)
    said = log.read_text(errors="replace").strip()[-1500:] if log.exists() else ""
    raise InputError(f"PostgreSQL did not start.\n{said}", f"Mend the installation. {_OTHERWISE}")


def _account() -> dict[str, Any]:
    """Whom to run as, since PostgreSQL refuses root."""
    for name in ("postgres", "nobody") if os.geteuid() == 0 else ():
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return {"user": entry.pw_uid, "group": entry.pw_gid, "extra_groups": []}
    return {}


def _unused_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return int(trial.getsockname()[1])
