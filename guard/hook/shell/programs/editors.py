"""Programs that edit files in place."""

import os

from goldguard.guard.hook import patches
from goldguard.guard.hook.shell.command import Command, Options
from goldguard.guard.hook.shell.state import UNKNOWN


def edit_in_place(command: Command, names: list[str], scripts: list[str]) -> None:
    """Record the edits. A sweep, such as a rename, leaves alone the files that lack what it replaces."""
    searched = [_replaced_text(part) for script in scripts for part in script.split(";") if part.strip()]
    is_plain = bool(searched) and all(searched)
    for name in names:
        folder, base = os.path.split(os.path.normpath(name))
        aimed_at = base in command.shell.shared.text or folder in command.shell.shared.text
        if aimed_at or not is_plain or any(text in command.shell.read(name) for text in searched):
            command.write(name)


def _replaced_text(script: str) -> str:
    """The plain text that `s/text/.../g` looks for. Empty for anything more complex."""
    script = script.strip()
    parts = script.split(script[1]) if len(script) > 3 and script[0] == "s" else []
    if len(parts) != 4 or parts[3] not in ("", "g"):
        return ""
    text = parts[1].replace("\\b", "").replace("\\<", "").replace("\\>", "")
    return text if all(letter.isalnum() or letter in "_- " for letter in text) else ""


def sed(command: Command) -> None:
    # The suffix is glued to `-i`, or, on macOS, is the next argument.
    args, in_place = [], False
    for before, word in zip(["", *command.args], command.args, strict=False):
        flags, found, _ = word.partition("i")
        if word.startswith("--in-place") or (found and flags[:1] == "-" and not flags[1:].strip("nErsuz")):
            in_place = True
            args += [flags] if flags.strip("-") else []
        elif not (before == "-i" and (word == "" or (word[0] == "." and "/" not in word))):
            args.append(word)
    options = Options(args, "-e --expression -f --file -l")
    scripts, names = options.values("-e --expression"), options.operands
    if not scripts and not options.has("-f --file"):
        scripts, names = names[:1], names[1:]
    if in_place:
        edit_in_place(command, names, [] if options.has("-n --quiet -f --file") else scripts)
    for script in scripts:
        before, found, name = script.rpartition("w ")
        starts_command = before.rstrip("gp ")[-1:] in ("", "/", "$", ";") or before[-1:].isdigit()
        if found and starts_command and not name.endswith("/"):
            command.write(name.strip())


def awk(command: Command) -> None:
    options = command.options("-i --include -f -v -F -e")
    program, names = "", options.operands
    if names and not options.has("-f -e"):
        program, *names = names
    if any(value.startswith("inplace") for value in options.values("-i --include")):
        command.write(*(name for name in names if "=" not in name))
    if ">" in program and "print" in program:
        import re

        given = {key: value for key, _, value in (pair.partition("=") for pair in options.values("-v"))}
        for quoted, name in re.findall(r'print(?:"[^"]*"|[^;}">])*>>?\s*(?:"([^"]+)"|(\w+))', program):
            command.write(*(names if name == "FILENAME" else [quoted or given.get(name, UNKNOWN)]))


def vim(command: Command) -> None:
    options = command.options("-c --cmd -u -S -i")
    if not options.has("-R -M --version"):
        command.write(*(name for name in options.operands if not name.startswith("+")))


def replace(command: Command) -> None:
    options = command.options("-f -n")
    if not options.has("-p --preview"):
        edit_in_place(command, options.operands[2:], [f"s/{text}//" for text in options.operands[:1]])


def patch(command: Command) -> None:
    options = command.options("-p --strip -i --input -d --directory -o --output -r -F -B -z")
    if options.has("--dry-run --check -C"):
        return
    folder, strip = options.value("-d --directory"), options.value("-p --strip")
    names = options.values("-o --output") or options.operands[:1]
    if not names:
        source = options.value("-i --input")
        text = command.shell.read(os.path.join(folder, source)) if source else command.stdin()
        names = patches.diff_paths(text, int(strip) if strip.isdecimal() else None)
    command.write(*(os.path.join(folder, name) for name in names if name != "-"))


def apply_patch(command: Command) -> None:
    command.write(*patches.envelope_paths(command.args[0] if command.args else command.stdin()))
