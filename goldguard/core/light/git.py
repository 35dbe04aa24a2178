"""Read-only questions to git, beside `core.git`, whose `sh` takes longer to import than a hook call."""

import os

# A repository's own settings must not make a question start another program.
INERT = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-c", "log.showSignature=false")


def ask(folder: str, *args: str) -> str | None:
    """What git prints when run in the folder, or None if it fails or is not installed."""
    if any("\0" in word for word in (folder, *args)):
        return None
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    reader, writer = os.pipe()
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, writer, 1),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    command = ["git", "--no-optional-locks", *INERT, "-C", folder, *args]
    with open(reader, "rb") as output:
        try:
            process = os.posix_spawnp("git", command, env, file_actions=streams)
        except OSError:
            return None
        finally:
            os.close(writer)
        printed = output.read()
    return None if os.waitpid(process, 0)[1] else os.fsdecode(printed)


def names(folder: str, *args: str) -> list[str]:
    """The entries of an answer that was asked for with `-z`; none if git fails."""
    return [name for name in (ask(folder, *args) or "").split("\0") if name]
