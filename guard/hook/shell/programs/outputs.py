"""Programs that are simply told where to write."""

from goldguard.guard.hook.shell.command import Command

NO_OPERANDS, ALL_OPERANDS, SECOND_OPERAND = slice(0), slice(None), slice(1, 2)

# Program: options that name an output, other options that take a value, and the operands that it writes.
OUTPUTS = {
    "sort": ("-o --output", "-k -t -S -T", NO_OPERANDS),
    "shuf": ("-o --output", "-n -i", NO_OPERANDS),
    "uniq": ("", "-f -s -w", SECOND_OPERAND),
    "curl": ("-o --output -D --dump-header -c", "-H -d -X -u -A -w -F -m -b -e", NO_OPERANDS),
    "wget": ("-O --output-document -o", "-P -U -T -t", NO_OPERANDS),
    "iconv": ("-o --output", "-f -t", NO_OPERANDS),
    "base64": ("-o --output", "-w -i", NO_OPERANDS),
    "xxd": ("", "-l -s -c -g", SECOND_OPERAND),
    "openssl": ("-out -keyout", "-in", NO_OPERANDS),
    "pandoc": ("-o --output", "-f -t", NO_OPERANDS),
    "json.tool": ("", "--indent", SECOND_OPERAND),
    "truncate": ("", "-s --size -r --reference", ALL_OPERANDS),
    "fallocate": ("", "-l -o", ALL_OPERANDS),
    "dos2unix": ("", "-c -n", ALL_OPERANDS),
    "unix2dos": ("", "-c -n", ALL_OPERANDS),
    "recode": ("", "", slice(1, None)),
    "pytest": ("--junitxml --junit-xml --log-file --html", "-k -m", NO_OPERANDS),
    "py.test": ("--junitxml --junit-xml --log-file --html", "-k -m", NO_OPERANDS),
    "esbuild": ("--outfile", "", NO_OPERANDS),
    "gcc": ("-o", "-I -L -l -D -W -f", NO_OPERANDS),
    "cc": ("-o", "-I -L -l -D -W -f", NO_OPERANDS),
    "zip": ("", "", slice(1)),
    "ed": ("", "-p", ALL_OPERANDS),
    "red": ("", "-p", ALL_OPERANDS),
    "nano": ("", "", ALL_OPERANDS),
    "emacs": ("", "--eval -l -f", ALL_OPERANDS),
}


def named_output(command: Command) -> None:
    outputs, valued, written = OUTPUTS[command.name]
    options = command.options(f"{outputs} {valued}")
    if command.name in ("ed", "red") and not _ed_saves(command.stdin()):
        return
    command.write(*(name for name in options.values(outputs) + options.operands[written] if name != "-"))
    if command.name == "zip" and options.has("-m --move"):
        for name in options.operands[1:]:
            command.remove(name)


def _ed_saves(script: str) -> bool:
    return any(line.strip().lstrip(",%") in ("w", "wq", "x", "\0") for line in script.split("\n"))


def dd(command: Command) -> None:
    command.write(*(word[3:] for word in command.args if word.startswith("of=")))
