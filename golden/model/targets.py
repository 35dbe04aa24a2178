"""Targets: the code under test and its golden, as the settings and `vectors.yaml` describe them."""

import dataclasses
import os
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from goldguard.core.child import Limits
from goldguard.core.environment import split_command
from goldguard.core.errors import InputError
from goldguard.core.settings import DEFAULTS, INHERITED_KEYS, TARGET_KEYS, listed
from goldguard.core.yamlfile import YamlFile
from goldguard.golden.model.records import INPUT_PLACEHOLDER, Vector
from goldguard.golden.steps.actions import COMMAND, OBJECT, SERVICE

DEFAULT = "default"
PORT_PLACEHOLDER, URL_PLACEHOLDER = "{port}", "{database_url}"

_NAME = re.compile(r"[^\W_][\w.-]*")
_CALL = re.compile(r"[^:]+:[\w$]+(?:\.[\w$]+)*")
_SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ksh", "fish"})
_OUR_VARIABLE = re.compile(r"\$(?:(PORT|DATABASE_URL)\b|\{(PORT|DATABASE_URL)\})")
_SCRIPT_FLAG = re.compile(r"-[a-z]*c")


@dataclass(frozen=True)
class Target:
    """One program or function under test, with its limits and what it says of its inputs."""

    name: str
    real_cmd: list[str] | None = None
    call: str | None = None
    spread: bool = False
    build_cmd: list[str] | None = None
    golden_cmd: list[str] | None = None
    input_method: str = "auto"
    input_size_threshold_bytes: int = 4096
    input_type: str | None = None
    input_schema: dict[str, Any] | None = None
    errors: list[str] = field(default_factory=list)
    timeout: float = DEFAULTS["timeout"]
    memory_mb: int = DEFAULTS["memory_mb"]
    output_limit_mb: int = DEFAULTS["output_limit_mb"]
    tolerance: Any = None
    fuzz: int = DEFAULTS["fuzz"]
    python: str | None = None
    serves: bool = False  # Its `real_cmd` was given as `serve`.
    ready: str = ""
    database: str = ""
    setup_cmd: list[str] | None = None
    cwd: str = ""
    openapi: str | bool = True
    contracts: list[str] = field(default_factory=list)  # The OpenAPI files, from the project's root.

    @property
    def kind(self) -> str:
        """The kind of its steps."""
        return SERVICE if self.serves else OBJECT if self.call else COMMAND

    @property
    def has_program(self) -> bool:
        return bool(self.real_cmd or self.call)

    @property
    def module(self) -> str:
        """The module or file that `call` names; empty for a program."""
        return (self.call or "").partition(":")[0]

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.memory_mb, self.output_limit_mb)

    def running(self, command: str) -> "Target":
        """This target with another program under test."""
        try:
            return dataclasses.replace(self, real_cmd=_arguments(command), call=None, build_cmd=None)
        except ValueError as error:
            raise InputError(f"--real-cmd cannot be used: {error}.", _COMMAND_REMEDY) from None


def inherited_by(vector: Vector, target: Target) -> Any:
    """The keys that a vector has from its target: the database, and where it starts."""
    keys = {"database": target.database} if target.database else {}
    cwd = target.cwd or ("sandbox" if "steps" in vector and target.kind == COMMAND else "")
    return keys | ({"cwd": cwd} if cwd and "cwd" not in vector else {})


_COMMAND_REMEDY = (
    """Name a program and its arguments. For a shell, write: sh -c 'tool "$1" | other' sh {input}"""
)


def read_targets(settings: YamlFile, vectors: YamlFile) -> dict[str, Target]:
    """Every target by name. `default` is always there, though it may have no program."""
    general = [
        _checked(settings, settings.data),
        _checked(vectors, vectors.data.get("settings", {}), "settings"),
    ]
    inherited = {key: value for layer in general for key, value in layer.items() if key in INHERITED_KEYS}
    targets = {}
    for name, stated in ({DEFAULT: {}} | vectors.data.get("targets", {})).items():
        if not _NAME.fullmatch(name):
            remedy = "It also names the golden's file: use letters, digits, - and _."
            raise vectors.error(f"'{name}' cannot name a target.", remedy, "targets", name)
        layers = [*(general if name == DEFAULT else [inherited]), _checked(vectors, stated, "targets", name)]
        target = targets[name] = Target(name, **_laid_over(layers))
        if name != DEFAULT and not target.has_program:
            problem = f"The target '{name}' runs nothing."
            raise vectors.error(problem, "Give it call, real_cmd or serve.", "targets", name)
        _refuse_idle_keys(vectors, target, stated)
        if target.real_cmd and target.real_cmd == target.golden_cmd:
            problem = f"The target '{name}' has the same real_cmd and golden_cmd, so it could never differ."
            remedy = "Point golden_cmd at a known-good copy of the program."
            if stated or general[1]:
                raise vectors.error(problem, remedy, *(["targets", name] if stated else ["settings"]))
            raise settings.error(problem, remedy, "golden_cmd")
    return targets


def _refuse_idle_keys(file: YamlFile, target: Target, stated: dict[str, Any]) -> None:
    for key in ("ready", "openapi"):
        if key in stated and not target.serves:
            problem = f"{key} is about a service, and the target '{target.name}' is none."
            raise file.error(problem, "Give the target serve, or delete this.", "targets", target.name, key)
    if target.setup_cmd and not target.database:
        remedy = "Add `database: postgres` or `database: sqlite`. For a build, use build_cmd."
        raise file.error(
            "setup_cmd prepares a database, but there is none.", remedy, "targets", target.name, "setup_cmd"
        )
    if target.ready and not target.ready.startswith("/"):
        raise file.error(
            "ready is a path of the service.", "Write it as in /health.", "targets", target.name, "ready"
        )


def _laid_over(layers: list[dict[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for layer in layers:
        if "call" in layer or "real_cmd" in layer:
            keys |= {"call": None, "real_cmd": None}
        keys |= layer
    return keys


def _checked(file: YamlFile, stated: dict[str, Any], *steps: str) -> dict[str, Any]:
    keys = {key: value for key, value in stated.items() if key in TARGET_KEYS}
    if len(programs := [key for key in ("real_cmd", "call", "serve") if key in keys]) > 1:
        problem = f"A target has either {programs[1]} or {programs[0]}."
        raise file.error(problem, "Delete one of them.", *steps, programs[1])
    if "call" in keys and not _CALL.fullmatch(keys["call"]):
        remedy = "Write module:function or file:function, such as src.cart:total or cart.js:total."
        raise file.error(f"'{keys['call']}' does not name a function.", remedy, *steps, "call")
    for key in keys.keys() & {"real_cmd", "build_cmd", "golden_cmd", "serve", "setup_cmd"}:
        try:
            keys[key] = _arguments(
                _with_placeholders(keys[key]) if key in ("serve", "setup_cmd") else keys[key]
            )
        except ValueError as error:
            raise file.error(f"{key} cannot be used: {error}.", _COMMAND_REMEDY, *steps, key) from None
    if "serve" in keys:
        keys["real_cmd"], keys["serves"] = keys.pop("serve"), True
    if "errors" in keys:
        keys["errors"] = listed(keys["errors"])
    return keys


def _with_placeholders(command: str | list[str]) -> str | list[str]:
    """The command with $PORT and $DATABASE_URL as our placeholders, unless it has a shell to expand them."""
    words = command.split() if isinstance(command, str) else command
    if not _SHELLS.isdisjoint(map(os.path.basename, words)) and any(map(_SCRIPT_FLAG.fullmatch, words)):
        return command
    replaced = partial(_OUR_VARIABLE.sub, lambda found: f"{{{(found[1] or found[2]).lower()}}}")
    return replaced(command) if isinstance(command, str) else list(map(replaced, command))


def _arguments(command: str | list[str]) -> list[str]:
    arguments = split_command(command)
    shell_at = next(
        (at for at, word in enumerate(arguments) if os.path.basename(word) in _SHELLS), len(arguments)
    )
    for flag, script in zip(arguments[shell_at:], arguments[shell_at + 1 :], strict=False):
        if _SCRIPT_FLAG.fullmatch(flag) and INPUT_PLACEHOLDER in script:
            raise ValueError("the shell would run the input as part of its script")
    return arguments
