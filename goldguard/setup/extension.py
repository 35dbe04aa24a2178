"""The step that has Spec Kit install our extension, and with it the slash commands."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from goldguard import templates
from goldguard.core.files import read_text
from goldguard.setup.agents import AGENTS, integrations
from goldguard.setup.jsontext import member, read_json
from goldguard.setup.record import digest
from goldguard.setup.run import Run
from goldguard.setup.speckit import (
    HOOKS_FILE,
    SpecifyFailed,
    comments_kept,
    find_specify,
    register_for,
    specify,
)

INSTALLED = ".specify/extensions/goldguard"
REGISTRY = ".specify/extensions/.registry"
MANIFEST = "extension.yml"
_REMOVE = "`specify extension remove goldguard`"
_NO_HOOKS = {"installed": [], "settings": {"auto_execute_hooks": True}, "hooks": {}}


def registration(root: Path) -> dict[str, Any]:
    """Spec Kit's entry for the extension; empty if it is not installed."""
    entry = member(read_json(root / REGISTRY), "extensions", "goldguard")
    return entry if isinstance(entry, dict) else {}


def registered_commands(root: Path, integration: str) -> list[str]:
    return _names(member(registration(root), "registered_commands", integration))


def lacks_commands(root: Path, integration: str) -> bool:
    names = registered_commands(root, integration)
    files = [a.command_file(name) for a in AGENTS if a.integration == integration for name in names]
    has_skills = integration in integrations(root)[:1] and registration(root).get("registered_skills")
    return not (names or has_skills) or not all((root / name).exists() for name in files)


def install(run: Run) -> None:
    root, installed = run.root, integrations(run.root)
    run.to_do += [
        f"For the slash commands in {agent.title}, run `specify integration install {agent.integration}`, "
        "then `goldguard init` again."
        for agent in run.agents
        if agent.integration not in installed
    ]
    if registration(root).get("enabled") is False:
        run.to_do.append("The extension is disabled. Run `specify extension enable goldguard`.")
        return
    taken = _taken_aliases(run)
    wanted = _extension_files(taken)
    is_current = all(run.record.digest_on_disk(f"{INSTALLED}/{n}") == digest(wanted[n]) for n in wanted)
    if is_current and registration(root) and not any(lacks_commands(root, name) for name in installed):
        return
    if edited := _edited(run, wanted):
        run.kept.append(
            f"{edited[0]} has your edits, so the extension stays as it is. To renew it: {_REMOVE}"
        )
    elif not find_specify(root):
        run.to_do.append(
            "The slash commands need Spec Kit's `specify` CLI, which was not found. "
            "Install it (the package specify-cli), then run `goldguard init` again."
        )
    else:
        _add(run, wanted, installed)
        run.kept += [
            f"/{alias.replace('.', '-')} is taken. goldguard's is /{alias.replace('.', '-goldguard-', 1)}."
            for alias in taken
        ]


def undo(run: Run) -> None:
    if run.only_agents:
        return
    if registration(run.root):
        if edited := _edited(run, _extension_files(_taken_aliases(run))):
            run.kept.append(f"{edited[0]} has your edits. To remove the extension with them: {_REMOVE}")
            return
        if not find_specify(run.root):
            run.to_do.append(f"Spec Kit's CLI was not found. To remove the slash commands: {_REMOVE}")
            return
        try:
            with comments_kept(run.root):
                specify(run.root, "extension", "remove", "goldguard", "--force")
        except SpecifyFailed as failure:
            run.to_do.append(str(failure))
            return
        _tidy(run)
        run.done.append("Removed the Spec Kit extension")
    for name in [name for name in run.record.written if name.startswith(INSTALLED) or "/speckit" in name]:
        del run.record.written[name]


def _add(run: Run, files: dict[str, str], installed: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder, comments_kept(run.root):
        for name, text in files.items():
            (Path(folder) / name).parent.mkdir(exist_ok=True)
            (Path(folder) / name).write_text(text, encoding="utf-8")
        priority = str(registration(run.root).get("priority", 10))
        try:
            specify(run.root, "extension", "add", "--dev", folder, "--force", "--priority", priority)
            if others := installed[1:]:
                register_for(run.root, others, installed[0])
            run.done.append("Installed the Spec Kit extension: /speckit-tests, -fix-test and -verify")
        except SpecifyFailed as failure:
            run.to_do.append(f"{failure} Mend that, then run `goldguard init` again.")
    for name in _installed_files(run.root):
        run.record.written[name] = digest((run.root / name).read_bytes())


def _extension_files(without_aliases: list[str]) -> dict[str, str]:
    """The folder also holds the Claude Code plugin's manifest and hooks, which are not for Spec Kit."""
    source = templates.EXTENSION
    files = {path.relative_to(source).as_posix(): read_text(path) for path in source.glob("*/*.md")}
    lines = read_text(source / MANIFEST).splitlines(keepends=True)
    dropped = [f"aliases: [{alias}]" for alias in without_aliases]
    return files | {MANIFEST: "".join(line for line in lines if line.strip() not in dropped)}


def _taken_aliases(run: Run) -> list[str]:
    """Short names that another extension, or a person's own command, has already."""
    manifest = YAML(typ="safe").load(read_text(templates.EXTENSION / MANIFEST))
    aliases = [alias for command in manifest["provides"]["commands"] for alias in command.get("aliases", [])]
    others = [
        path.read_text(encoding="utf-8", errors="replace").replace("[", " ").replace("]", " ")
        for path in (run.root / ".specify/extensions").glob(f"*/{MANIFEST}")
        if path.parent.name != "goldguard"
    ]
    named = {word.strip("\"',") for text in others for word in text.split()}
    ours = {*_installed_files(run.root), *filter(run.record.is_untouched, run.record.written)}
    return [
        alias
        for alias in aliases
        if alias in named
        or any((run.root / name).exists() for name in {a.command_file(alias) for a in AGENTS} - ours)
    ]


def _installed_files(root: Path) -> list[str]:
    inside = [path.relative_to(root).as_posix() for path in (root / INSTALLED).rglob("*")]
    commands = [a.command_file(name) for a in AGENTS for name in registered_commands(root, a.integration)]
    return [name for name in [*commands, *inside] if (root / name).is_file() and "/." not in name]


def _edited(run: Run, wanted: dict[str, str]) -> list[str]:
    """The files whose text neither we nor Spec Kit wrote, and that a new install would lose."""
    edited = []
    for name in _installed_files(run.root):
        source = wanted.get(name.removeprefix(f"{INSTALLED}/"))
        is_known = name in run.record.written or name.startswith(INSTALLED)
        as_shipped = source is not None and digest(source) == run.record.digest_on_disk(name)
        if is_known and not (as_shipped or run.record.is_untouched(name)):
            edited.append(name)
    return edited


def _tidy(run: Run) -> None:
    """Spec Kit leaves its lists behind when the last extension goes."""
    backup = run.root / ".specify/extensions/.backup"
    with suppress(OSError):
        (backup / "goldguard").rmdir()
        backup.rmdir()
    if not read_json(run.root / REGISTRY).get("extensions"):
        run.delete(REGISTRY)
    text = read_text(run.root / HOOKS_FILE) if (run.root / HOOKS_FILE).exists() else ""
    if "#" not in text and YAML(typ="safe").load(text) == _NO_HOOKS:
        run.delete(HOOKS_FILE)


def _names(value: object) -> list[str]:
    return [name for name in value if isinstance(name, str)] if isinstance(value, list) else []
