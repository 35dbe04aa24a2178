"""Where PostgreSQL's programs are installed. Many systems keep them off PATH."""

import glob
import os
import re
import shutil

_USUAL_FOLDERS = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/usr/libexec/postgresql*",
    "/usr/local/pgsql/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
)


def programs_folder() -> str | None:
    """The folder that has `initdb` and `postgres`: from PATH, or else the newest in a usual place."""
    on_path = [os.path.dirname(os.path.realpath(path)) for path in [shutil.which("initdb")] if path]
    usual = [folder for pattern in _USUAL_FOLDERS for folder in glob.glob(pattern)]
    usual.sort(key=lambda folder: list(map(int, re.findall(r"\d+", folder))), reverse=True)
    has_both = (
        one for one in on_path + usual if all(shutil.which(name, path=one) for name in ("initdb", "postgres"))
    )
    return next(has_both, None)
