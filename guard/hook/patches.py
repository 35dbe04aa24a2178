"""The files that a patch names."""

ENVELOPE_MARKERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def envelope_paths(text: str) -> list[str]:
    """The paths in a patch of the `*** Begin Patch` format, which the agents' `apply_patch` tool takes."""
    lines = (line.strip() for line in text.split("\n"))
    return [line.partition(":")[2].strip() for line in lines if line.startswith(ENVELOPE_MARKERS)]


def diff_paths(text: str, strip: int | None) -> list[str]:
    """The paths in a unified or context diff, less `strip` leading folders. None leaves the choice open."""
    named, renamed = [], []
    lines = text.replace("\r\n", "\n").split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (line[:4], following[:4]) in (("--- ", "+++ "), ("*** ", "--- ")):
            named += [_unquoted(header[4:].partition("\t")[0].strip()) for header in (line, following)]
        elif line.startswith(("rename from ", "rename to ", "copy to ")):
            renamed.append(line.split(" ", 2)[2])
        elif line.startswith("diff --git ") and following.startswith(("deleted file", "new file", "index ")):
            named.append(_unquoted(line[len("diff --git ") :].rpartition(" b/")[0]))
    depths = (0, 1) if strip is None else (strip,)
    parts = [name.split("/") for name in named if name and name != "/dev/null"]
    return renamed + ["/".join(part[depth:]) for part in parts for depth in depths if part[depth:]]


def _unquoted(name: str) -> str:
    """The name without git's quoting, which writes bytes that are not ASCII in octal."""
    if not name.startswith('"'):
        return name
    escaped = name.strip('"').encode().decode("unicode_escape", "replace")
    return escaped.encode("latin-1", "replace").decode("utf-8", "replace")
