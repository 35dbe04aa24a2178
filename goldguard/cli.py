"""`goldguard`: our Invoke tasks as a program of their own."""

import atexit
import gc
import inspect
import re
import sys

from invoke.exceptions import Exit, ParseError
from invoke.program import Program

from goldguard import __version__
from goldguard.core.errors import InputError, suggestion
from goldguard.exits import exit_codes
from goldguard.tasks import GROUPS, namespace


class Goldguard(Program):
    """Invoke's program, with our help texts, usage errors and exit codes."""

    def normalize_argv(self, argv: list[str] | None) -> None:
        super().normalize_argv(argv)
        # Invoke gives an option one value, so `--rename OLD NEW` becomes `--rename OLD --to NEW`.
        words: list[str] = []
        for word in self.argv:
            words += ["--to", word] if words[-2:-1] == ["--rename"] and not word.startswith("-") else [word]
        # It would take the --help of `phase --help` for that command's argument.
        self.argv = [words[0], "--help", "phase"] if words[1:] == ["phase", "--help"] else words

    def parse_core(self, argv: list[str] | None) -> None:
        with exit_codes():
            try:
                super().parse_core(argv)
            except ParseError as error:
                raise InputError(str(error), "See `goldguard --help`.") from None
        # Invoke turns this off for the sake of a tasks.py; our stages load later and are worth caching.
        sys.dont_write_bytecode = sys.flags.dont_write_bytecode != 0

    def parse_tasks(self) -> None:
        with exit_codes():
            try:
                super().parse_tasks()
            except (ParseError, ValueError) as error:
                raise self._usage_error(str(error)) from None

    def parse_cleanup(self) -> None:
        with exit_codes():
            try:
                super().parse_cleanup()
            except ParseError as error:
                raise self._usage_error(str(error)) from None

    def no_tasks_given(self) -> None:
        self.print_help()
        raise Exit(code=2)

    def print_help(self) -> None:
        print("Usage: goldguard COMMAND [OPTIONS]\n")
        for title, commands in GROUPS.items():
            print(f"{title}:")
            self.print_columns([(command.name.replace("_", "-"), _summary(command)) for command in commands])
        print("`goldguard COMMAND --help` gives the options and an example; `--version` the version.")
        print("`goldguard --print-completion-script bash` (or zsh, fish) sets up completion.")

    def print_task_help(self, name: str) -> None:
        print(f"Usage: goldguard {name} [OPTIONS]\n\n{inspect.getdoc(self.collection[name])}\n")
        if options := self.parser.contexts[name].help_tuples():
            print("Options:")
            self.print_columns([(flag.replace("=STRING", " VALUE"), text) for flag, text in options])

    def _usage_error(self, message: str) -> InputError:
        commands = self.parser.contexts
        command = next((word for word in self.argv[1:] if word in commands), None)
        if not (unknown := re.fullmatch(r"No idea what '(.*)' is!", message, re.DOTALL)):
            flag = re.search(r"<Argument: ([\w-]+).*needed value", message)
            problem = f"--{flag[1].replace('_', '-')} needs a value." if flag else message
            return InputError(problem, f"See `goldguard {command or ''} --help`.")
        if command is None:
            return InputError(f"There is no command '{unknown[1]}'.", suggestion(unknown[1], commands))
        remedy = suggestion(unknown[1].partition("=")[0], commands[command].flag_names())
        return InputError(f"`goldguard {command}` does not take '{unknown[1]}'.", remedy)


def _summary(command: object) -> str:
    return (inspect.getdoc(command) or "").partition("\n")[0]


def program() -> Program:
    name = "goldguard"
    return Goldguard(name=name, binary=name, binary_names=[name], version=__version__, namespace=namespace)


def main() -> None:
    # Nearly all that a command allocates lives to its end, so frequent collections find nothing.
    gc.set_threshold(50_000, 40)
    atexit.register(gc.freeze)
    program().run()
