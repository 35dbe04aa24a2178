"""Which runner a target's real code, and its golden, get."""

import dataclasses
import os
from itertools import pairwise
from pathlib import Path

from goldguard.core.environment import project_python, with_python
from goldguard.core.errors import InputError
from goldguard.core.own_code import project_environment
from goldguard.core.project import Feature
from goldguard.golden.model.goldens import golden_path, has_python_golden
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.building import Unbuilt, obstacle_to_running, without_go_run
from goldguard.golden.runners.command import CommandRunner
from goldguard.golden.runners.function import JAVASCRIPT_SUFFIXES, WORKERS, FunctionRunner
from goldguard.golden.runners.runner import Place, Run, Runner


def real_runner(feature: Feature, target: Target, run_build: Run | None = None) -> Runner:
    if unbuilt := obstacle_to_running(feature.root, target, run_build):
        return unbuilt
    if target.real_cmd:
        return _command_runner(feature.root, target, target.real_cmd, run_build)
    if not target.call:
        raise InputError(
            f"Vectors of {feature.name} run on the target '{target.name}', which has no program.",
            "Add a line such as `real_cmd: python main.py` or `call: src.cart:total` to this file.",
            feature.project.settings_file,
        )
    module, _, function = target.call.partition(":")
    setup = {"root": str(feature.root), "module": module, "function": function, "spread": target.spread}
    if module.endswith(JAVASCRIPT_SUFFIXES):
        return FunctionRunner(["node", str(WORKERS / "node_worker.mjs")], setup, target)
    return FunctionRunner(_python_worker(feature.root, target), setup, target)


def golden_runner(feature: Feature, target: Target) -> Runner | None:
    path = golden_path(feature, target.name)
    has_file = has_python_golden(feature, target.name)
    if target.golden_cmd and has_file:
        problem = f"is a second golden for the target '{target.name}', which has golden_cmd."
        raise InputError(problem, "Delete this file, or the golden_cmd.", path)
    if target.golden_cmd:
        return _command_runner(feature.root, target, target.golden_cmd)
    if not has_file:
        return None
    return golden_file_runner(feature, target, path, feature.root)


def golden_file_runner(feature: Feature, target: Target, path: Path, imports_from: Path) -> Runner:
    setup = {"root": str(imports_from), "golden": str(path), "under_test": entry_files(feature.root, target)}
    return FunctionRunner(_python_worker(feature.root, target), setup, target)


def usual_place(root: Path, target: Target) -> Place:
    return Place(root, project_environment(root, project_python(root, target.python)))


def entry_files(root: Path, target: Target) -> list[str]:
    """The Python files that the target names. A golden that imports one would grade the code by itself."""
    words = target.real_cmd or []
    modules = [name for flag, name in pairwise(words) if flag == "-m"]
    modules += [target.call.partition(":")[0]] if target.call else []
    names = [word for word in [*words, *modules] if word.endswith(".py")]
    for stem in (module.replace(".", "/") for module in modules):
        names += [f"{stem}.py", f"{stem}/__init__.py" if target.call else f"{stem}/__main__.py"]
    paths = (base / name.replace("{root}", str(root)) for name in names for base in (root, root / "src"))
    return sorted({str(path.resolve()) for path in paths if path.is_file()})


def named_files(root: Path, target: Target) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The project's files that the target's program names, and those that its `golden_cmd` does."""
    real = _files_of(root, target)
    # A word may be a command line of its own, as after `sh -c`.
    words = [part for word in target.golden_cmd or () for part in dict.fromkeys([word, *word.split()])]
    golden = _files_of(root, dataclasses.replace(target, real_cmd=words, call=None))
    return tuple(sorted(real)), tuple(sorted(golden))


def _files_of(root: Path, target: Target) -> set[str]:
    words = [*(target.real_cmd or ()), (target.call or "").partition(":")[0]]
    paths = [root / word.replace("{root}", ".") for word in words] + list(
        map(Path, entry_files(root, target))
    )
    folders = [path for path in paths if os.path.isdir(path) and os.path.normpath(path) != str(root)]
    paths += [file for folder in folders for file in folder.glob("*.go")]
    paths += [file for path in paths if path.name == "__main__.py" for file in path.parent.rglob("*.py")]
    names = {os.path.relpath(path, root) for path in paths if os.path.isfile(path)}
    return {name for name in names if not name.startswith("..")}


def _command_runner(root: Path, target: Target, command: list[str], run_build: Run | None = None) -> Runner:
    direct = without_go_run(root, command, target, run_build)
    if isinstance(direct, Unbuilt):
        return direct
    return CommandRunner(with_python(direct, project_python(root, target.python)), target, root)


def _python_worker(root: Path, target: Target) -> list[str]:
    return [project_python(root, target.python) or "python3", str(WORKERS / "python_worker.py")]
