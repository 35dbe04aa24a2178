"""The step that writes a CI pipeline, for `init --ci github` and `--ci gitlab`."""

import json
import os
import re
import shlex
import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit

from goldguard import templates
from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.files import read_exact, write_atomic
from goldguard.core.git import git_text
from goldguard.core.tree import project_files
from goldguard.setup.run import Run

PIPELINES = {"github": ".github/workflows/goldguard.yml", "gitlab": ".gitlab/goldguard.yml"}
_GITLAB_MAIN = ".gitlab-ci.yml"
_INCLUDE = f"include:\n  - local: {PIPELINES['gitlab']}\n"


def named_system(name: str) -> str:
    if name and name.lower() not in PIPELINES:
        raise InputError(f"--ci cannot be '{name}'.", f"Use {' or '.join(PIPELINES)}.")
    return name.lower()


def install(run: Run) -> None:
    if not run.ci:
        return
    up = _up_to_repository(run.root)
    run.write(up + PIPELINES[run.ci], _pipeline(run.ci, run.root, up), within=run.root / up)
    if run.ci == "gitlab":
        _include(run, up + _GITLAB_MAIN)
    run.to_do.append(f"Set the CI variable GOLDGUARD_REQUIREMENT to: {_requirement()}")
    run.to_do.append(f"Check how {up}{PIPELINES[run.ci]} installs what your tests need.")


def undo(run: Run) -> None:
    if run.only_agents:
        return
    up = _up_to_repository(run.root)
    for name in PIPELINES.values():
        run.remove(up + name, within=run.root / up)
    main = run.root / up / _GITLAB_MAIN
    if main.is_file() and not (run.root / up / PIPELINES["gitlab"]).exists():
        text = read_exact(main)
        rest = text.replace("\n" + _INCLUDE, "").replace(("\n" + _INCLUDE).replace("\n", "\r\n"), "")
        if text == _INCLUDE:
            run.delete(up + _GITLAB_MAIN)
            run.done.append(f"Removed {up}{_GITLAB_MAIN}")
        elif rest != text:
            write_atomic(main, rest)
            run.done.append(f"Took the include out of {up}{_GITLAB_MAIN}")
        elif PIPELINES["gitlab"] in text:
            run.to_do.append(f"Take {PIPELINES['gitlab']} out of the includes of {_GITLAB_MAIN}.")


def _pipeline(system: str, root: Path, up: str) -> str:
    from jinja2 import Environment, StrictUndefined

    from goldguard.guard.languages.registry import LANGUAGES
    from goldguard.guard.source.disk import Disk

    # The pipelines have {{ }} of their own.
    marks = ("<%", "%>", "<<", " >>", "<#", "#>")
    environment = Environment(*marks, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
    folder = os.path.relpath(root, (root / up).resolve())
    disk, files = Disk(root), project_files(root)
    needs = [language.ci_needs(disk, files, folder) for language in LANGUAGES]
    return environment.from_string((templates.FOLDER / f"ci/{system}.yml").read_text("utf-8")).render(
        branch=json.dumps(_default_branch(root)),
        folder=json.dumps(folder),
        shell_folder=shlex.quote(folder),
        python="{}.{}".format(*sys.version_info),
        actions=[need for need in needs if need.github_action],
        packages=" ".join(need.debian_packages for need in needs if need.debian_packages),
        installs=[line for need in needs for line in need.installs] or ["true"],
    )


def _include(run: Run, name: str) -> None:
    path = run.root / name
    text = read_exact(path) if path.exists() else ""
    if PIPELINES["gitlab"] in text:
        return
    if re.search(r"""^\W?["']?include["']?\s*:|^\s*\{""", text, re.MULTILINE) or path.is_symlink():
        run.to_do.append(f"Add `- local: {PIPELINES['gitlab']}` under `include:` in {name}.")
        return
    addition = "\n" + _INCLUDE if text else _INCLUDE
    write_atomic(path, text + (addition.replace("\n", "\r\n") if "\r\n" in text else addition))
    run.done.append(f"Included it from {name}")


def _up_to_repository(root: Path) -> str:
    """A CI system looks only at the top of the repository, which may lie above the project."""
    return git_text(root, "rev-parse", "--show-cdup") if layout.git_folder(str(root)) else ""


def _default_branch(root: Path) -> str:
    if layout.git_folder(str(root)) is None:
        return "main"
    remote = git_text(root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD", ok=(0, 1, 128))
    usual = ("refs/heads/main", "refs/heads/master")
    local = git_text(root, "for-each-ref", "--format=%(refname:short)", *usual)
    return remote.partition("/")[2] or local.partition("\n")[0] or "main"


def _requirement() -> str:
    """This very goldguard, if it came from a repository that CI can reach too."""
    origin = json.loads(metadata.distribution("goldguard").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" in origin and url.scheme == "https" and "@" not in url.netloc:
        return f"goldguard @ git+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return "goldguard @ git+https://<where you get it>@<commit>"
