"""Features locked in speckit-guard's format: a `Reference:` line names the commit that added their tests."""

from goldguard.core.light import git

LABELS = ("reference", "référence", "re\u0301fe\u0301rence")
DECORATION = " \t\u00a0\u202f\ufeff*_`"


def reference_in(text: str) -> str | None:
    """The commit id on the first `Reference:` or `Référence :` line of an acceptance-tests.md."""
    for line in text.splitlines():
        label, _, rest = line.lower().partition(":")
        if label.strip(DECORATION + "->#") in LABELS and (words := rest.strip(DECORATION).split()):
            commit = words[0].strip(DECORATION + ".,;")
            if 4 <= len(commit) <= 64 and not commit.strip("0123456789abcdef"):
                return commit
    return None


def files_added(root: str, commit: str) -> list[str] | None:
    """The paths, from the project root, that the commit added. None if history cannot tell."""
    # The oldest commit of a shallow clone seems to add every file, so its parent has to be there too.
    header = git.ask(root, "cat-file", "commit", f"{commit}^{{commit}}")
    if header is None:
        return None
    parent = header.split("\n")[1].split()
    span = [parent[1], commit] if parent[0] == "parent" else ["--root", commit]
    options = ["-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=A", "--relative"]
    listing = git.ask(root, "diff-tree", *options, *span, "--")
    return None if listing is None else [name for name in listing.split("\0") if name]
