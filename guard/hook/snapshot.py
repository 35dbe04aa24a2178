"""The content of the watched files before a shell call, and what differs after it."""

from goldguard.core.light import disk, fastjson, store

# The names joined by NUL, their stamps, and their digests joined: flat, so that it loads quickly.
Snapshot = tuple[str, list[int], bytes]

SIZE = 32
ABSENT = bytes(SIZE)
MAX_HASHED_BYTES = 64 * 2**20
# Claude Code stores the user's answer to a permission prompt there, in the middle of a call.
PROMPTED_FILES = (".claude/settings.local.json", ".claude/settings.json")
PROMPTED_KEYS = "permissions enabledMcpjsonServers disabledMcpjsonServers enableAllProjectMcpServers".split()


def digest(root: str, name: str) -> bytes:
    import hashlib

    data = disk.read_bytes(f"{root}/{name}", MAX_HASHED_BYTES)
    if data is None:
        return ABSENT
    if name in PROMPTED_FILES and (settings := fastjson.read_object(data.decode("utf-8", "replace"))):
        rest = sorted((key, ascii(value)) for key, value in settings.items() if key not in PROMPTED_KEYS)
        return hashlib.sha256(ascii(rest).encode()).digest() if rest else ABSENT
    return hashlib.sha256(data if b"\0" in data[:8000] else data.replace(b"\r\n", b"\n")).digest()


def take(root: str, names: list[str], cache: str) -> Snapshot:
    """A snapshot of the files. Only those that changed since the last one in this cache are read."""
    joined, stamps = "\0".join(names), disk.stamps(root, names)
    last_names, last_stamps, last_digests = store.load(root, cache) or ("", [], b"")
    if (last_names, last_stamps) == (joined, stamps):
        return joined, stamps, last_digests
    known = {key: at for at, key in enumerate(zip(last_names.split("\0"), last_stamps, strict=False))}
    digests = []
    for name, stamp in zip(names, stamps, strict=True):
        at = known.get((name, stamp))
        digests.append(digest(root, name) if at is None else last_digests[at * SIZE : (at + 1) * SIZE])
    store.save(root, cache, current := (joined, stamps, b"".join(digests)))
    return current


def differences(root: str, before: Snapshot) -> dict[str, str]:
    """Each file whose content is not what it was, and what happened to it."""
    joined, old_stamps, digests = before
    names = joined.split("\0")
    stamps = disk.stamps(root, names)
    found = {}
    for at in range(len(names)) if stamps != old_stamps else ():
        old = digests[at * SIZE : (at + 1) * SIZE]
        if stamps[at] != old_stamps[at] and (new := digest(root, names[at])) != old:
            what = "removed" if new == ABSENT else "changed"
            found[names[at]] = "created" if old == ABSENT else what
    return found
