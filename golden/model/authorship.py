"""The mark on a model-written golden, and which goldens may be replaced."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from goldguard.core.files import read_text
from goldguard.core.project import Feature
from goldguard.golden.model.goldens import TEMPLATE, golden_path

MARK = "# goldguard: model-written"
_SEAL = re.compile(rf"{MARK} (\w+)\n")


def marked(code: str, model: str) -> str:
    """The code under the mark, which has a digest that tells whether anyone has edited the rest."""
    rest = (
        "# Read it against the spec. Reports call it model-written for as long as the line above is there.\n"
        f"# Model: {model}\n\n{code.strip()}\n"
    )
    return f"{MARK} {_digest(rest)}\n{rest}"


def model_written(feature: Feature, targets: Iterable[str]) -> list[str]:
    paths = {name: golden_path(feature, name) for name in targets}
    return [name for name, path in paths.items() if path.is_file() and MARK.encode() in path.read_bytes()]


def is_vacant(path: Path) -> bool:
    """True for no file, or for our template without so much as a comment of the user's."""
    if not os.path.lexists(path):
        return True
    return not path.is_symlink() and read_text(path).split() in ([], read_text(TEMPLATE).split())


def is_as_the_model_wrote_it(path: Path) -> bool:
    text = read_text(path) if path.is_file() and not path.is_symlink() else ""
    seal = _SEAL.match(text)
    return seal is not None and seal[1] == _digest(text[seal.end() :])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
