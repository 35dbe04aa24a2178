"""The kinds of side effect that a sandbox can hold, and the names of their files in a fixture."""

from collections.abc import Iterable
from pathlib import PurePosixPath

FILES, HTTP, DATABASE = "filesystem", "http", "db"

SEED, EXPECTED_FILES = "fs", "fs_expected"
ROUTES, EXPECTED_CALLS, RESPONSES = "http_routes.json", "http_expected_calls.json", "responses"
SCHEMA, SEED_ROWS, EXPECTED_ROWS = "schema.sql", "seed.sql", "db_expected.json"

PARTS = {
    FILES: (SEED, EXPECTED_FILES),
    HTTP: (ROUTES, EXPECTED_CALLS, RESPONSES),
    DATABASE: (SCHEMA, SEED_ROWS, EXPECTED_ROWS),
}

_OTHER_NAMES = {
    "fs": FILES,
    "file": FILES,
    "files": FILES,
    "https": HTTP,
    "sqlite": DATABASE,
    "database": DATABASE,
}


def stays_inside(path: str) -> bool:
    """Whether a path that a vector gives names something below the folder that it starts from."""
    steps = PurePosixPath(path).parts
    return bool(steps) and not path.startswith("/") and ".." not in steps and "\0" not in path


def kinds_named(names: Iterable[str]) -> list[str]:
    """Our own names for these side effects. One that we do not know stays in the list."""
    folded = (name.strip().lower() for name in names)
    return list(
        dict.fromkeys(_OTHER_NAMES.get(name, name) for name in folded if name not in ("pure", "none"))
    )
