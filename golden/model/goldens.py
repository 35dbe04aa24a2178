"""A target's Python golden, `golden/<target>.py`: whether it is written yet, and whether by a model."""

import ast
import hashlib
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from goldguard import templates
from goldguard.core.errors import InputError, suggestion
from goldguard.core.files import read_text
from goldguard.core.project import Feature
from goldguard.core.tree import files_in
from goldguard.golden.model.targets import Target

TEMPLATE = templates.FOLDER / "golden.py.txt"
MODEL_TEMPLATE = templates.FOLDER / "model.py.txt"
MARK = "# goldguard: model-written"
_SEAL = re.compile(rf"{MARK} (\w+)\n")


def golden_path(feature: Feature, target: str) -> Path:
    return feature.goldens / f"{target}.py"


def has_python_golden(feature: Feature, target: str) -> bool:
    path = golden_path(feature, target)
    return (path.is_symlink() or path.exists()) and _code(path) not in map(_code, (TEMPLATE, MODEL_TEMPLATE))


def has_golden(feature: Feature, target: Target) -> bool:
    return bool(target.golden_cmd) or has_python_golden(feature, target.name)


def has_model(feature: Feature, target: Target) -> bool:
    """True if the target's Python golden is for scenarios: it has a `Model`, or no `execute` of its own."""
    if target.golden_cmd or not has_python_golden(feature, target.name):
        return False
    defined = _defined(golden_path(feature, target.name))
    return target.serves or "Model" in defined or "execute" not in defined


def is_only_a_model(feature: Feature, target: Target) -> bool:
    """True if the target's golden says nothing of a vector without steps."""
    defined = _defined(golden_path(feature, target.name))
    return "Model" in defined and "execute" not in defined


def _defined(path: Path) -> set[str]:
    tree = _tree(path)
    names = set()
    for statement in tree.body if tree else ():
        parts = [statement] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
        names |= {
            getattr(part, "asname", None) or getattr(part, "name", getattr(part, "id", "")) for part in parts
        }
    return names


def golden_files(feature: Feature, targets: Collection[str]) -> list[Path]:
    """All that a golden's answers depend on, with the goldens that are not written yet."""
    present = {path for path in files_in(feature.goldens) if path.is_file()}
    return sorted(present | {golden_path(feature, target) for target in targets})


def refuse_misnamed_goldens(feature: Feature, targets: Collection[str]) -> None:
    """Refuse a golden under a misspelt name, which would leave its target without one in silence."""
    for path in sorted(feature.goldens.glob("*.py")):
        unexpected = path.stem not in targets and not path.stem.startswith("_")
        if unexpected and b"def execute(" in path.read_bytes() and has_python_golden(feature, path.stem):
            remedy = f"{suggestion(path.stem, targets)} A helper module's name starts with an underscore."
            raise InputError(f"is a golden, but there is no target '{path.stem}'.", remedy, path)


def _code(path: Path) -> str | None:
    """The statements, without the comments and layout that an editor or formatter may change."""
    return ast.dump(tree) if (tree := _tree(path)) else None


def _tree(path: Path) -> ast.Module | None:
    try:
        return ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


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
    untouched: tuple[list[str], ...] = ([], read_text(TEMPLATE).split(), read_text(MODEL_TEMPLATE).split())
    return not path.is_symlink() and read_text(path).split() in untouched


def is_as_the_model_wrote_it(path: Path) -> bool:
    text = read_text(path) if path.is_file() and not path.is_symlink() else ""
    seal = _SEAL.match(text)
    return seal is not None and seal[1] == _digest(text[seal.end() :])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:16]
