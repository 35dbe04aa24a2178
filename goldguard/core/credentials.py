"""Which values of the environment, and of the project's `.env` files, are secrets."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from goldguard.core import layout
from goldguard.core.light.disk import NOT_SOURCE

Variable = tuple[str, str]

_ENV_FILE = re.compile(r"\.env(?:rc|[._-].*)?|.*\.env|\.dev\.vars", re.IGNORECASE)
_EXAMPLE = re.compile(r"\b(?:example|sample|template|dist)\b", re.IGNORECASE)
_SHOWN = "an example"
_SECRET_NAME = re.compile(
    r"(?:SECRET|TOKEN|PASS(?:WORD|WD|PHRASE)|(?<![A-Z])(?:PASS|PW)|(?<=_)PWD"
    r"|(?:API|APP|ACCESS|SECRET|PRIVATE|SIGNING|ENCRYPTION|LICENSE|MASTER)_?KEY)[_\d]*$"
)
_SUSPECT_NAME = re.compile(
    r"SECRET|TOKEN|PASSW|CREDENTIAL"
    r"|(?<![A-Z])(?:KEYS?|SK|PAT|AUTH|AUTHORIZATION|CREDS|SALT|PEPPER|COOKIE|JWT|HMAC|SIG|BEARER)(?![A-Z])"
)
_PUBLIC_NAME = re.compile(
    r"(?:FILE|PATH|DIR|SOCK|NAME|USER|HOST|DOMAIN|PREFIX|HEADER|TYPE|VERSION|BRANCH|(?<![A-Z])(?:DB|REF|TAG))$"
)
_IDENTIFIER_NAME = re.compile(r"(?<![A-Z])(?:U?U?ID|SHA|HASH|COMMIT|DIGEST|LOCK|REV|SLUG|IMAGE)(?![A-Z])")
_PLACEHOLDER = re.compile(
    r"(?:my|your|test|dev|dummy|fake)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|(?:api[_-]?)?key)?"
    r"|postgres|mysql|root|admin|guest|example|change[_-]?me|testing|required|disabled|undefined|development"
    r"|(.)\1*|\$?[{(<\[].*[})>\]]|\$[A-Z_]+|%[sv]",
    re.IGNORECASE,
)
_PATH = re.compile(r"[~.]{0,2}/[\w.@ -]+/")
_DIGEST = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_LONG_WORD = re.compile(r"[A-Za-z0-9]{10,}")
_CHANGE_OF_KIND = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z][A-Z\d]|[A-Z][a-z][A-Z\d])")
_ISSUED = re.compile(r"(?:[sr]k[_-]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_|AKIA|AIza|eyJ)[\w.-]{12,}")
# As in a URL, and in `ann:password@tcp(host)/db`.
_LOGIN = re.compile(r"(?:^|://)[^\s:/@]*:(?!//)(\S+)@")
# As in a query, a connection string and JSON.
_PAIR = re.compile(r"""\b(\w+)(?:=([^\s;&]+)|": *"([^"]+)")""")


def is_env_file(name: str) -> bool:
    """True for the name of a file that may hold real values, and not for an example of one."""
    return bool(_ENV_FILE.fullmatch(name)) and not _EXAMPLE.search(name)


def secrets_among(variables: Iterable[Variable]) -> dict[str, str]:
    """The name of the variable that holds it, for each secret."""
    variables = [(name, value.strip()) for name, value in variables]
    # A development password is often the project's own name, which every path and message has too.
    public = {value for name, value in variables if _PUBLIC_NAME.search(name) and not is_random(value)}
    shown = [value for name, value in variables if name == _SHOWN]
    public |= {part for value in shown for part in [value, *_LOGIN.findall(value)] if not is_random(part)}
    return {
        secret: name
        for name, value in variables
        if name != _SHOWN
        for secret in _secrets_in(name, value)
        if len(secret) >= (6 if is_mixed(secret) else 8) and not (secret in public or is_placeholder(secret))
    }


def is_placeholder(value: str) -> bool:
    """True for what stands where a secret would, such as `changeme` or `${PASSWORD}`."""
    return _PLACEHOLDER.fullmatch(value) is not None


def is_mixed(value: str) -> bool:
    """False for a plain word and a plain number."""
    return not (value.isdigit() or (value.isalpha() and (value[1:].islower() or value.isupper())))


def is_random(value: str) -> bool:
    words = _LONG_WORD.findall(value)
    return bool(_ISSUED.match(value)) or any(len(_CHANGE_OF_KIND.findall(word)) >= 3 for word in words)


def _secrets_in(name: str, value: str) -> Iterator[str]:
    for password in _LOGIN.findall(value):
        yield from (password, unquote(password))
    for key, bare, quoted in _PAIR.findall(value):
        if _SECRET_NAME.search(f"_{key.upper()}") or _SUSPECT_NAME.search(key.upper()):
            yield from _secrets_in(f"_{key}", unquote(bare) or quoted)
    if "://" in value and not _SECRET_NAME.search(name.upper()):
        # The address may be shown, but not a webhook's path, or the key in a DSN.
        parts = filter(is_random, re.split(r"[^\w-]+", value))
        yield from (part for part in parts if _is_secret(name, part))
    elif _is_secret(name, value):
        yield value
        yield from filter(is_random, value.replace("\\n", "\n").split())


def _is_secret(name: str, value: str) -> bool:
    name = name.upper()
    if _SECRET_NAME.search(name):
        return not (_PATH.match(value) and os.path.exists(os.path.expanduser(value)))
    if _PUBLIC_NAME.search(name) or _PATH.match(value):
        return False
    if _SUSPECT_NAME.search(name):
        return len(value) >= 20 or bool(re.search(r"\d", value) and re.search("[A-Za-z]", value))
    is_name = _IDENTIFIER_NAME.search(name) or _DIGEST.fullmatch(value)
    return "PRIVATE KEY-----" in value or (not is_name and " " not in value and is_random(value))


def variables_of(root: Path) -> Iterator[Variable]:
    """The variables of the `.env` files in the project, and above it within its repository."""
    top = Path(layout.repository_top(str(root)))
    paths = [path for folder in root.parents if folder.is_relative_to(top) for path in folder.glob(".env*")]
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in NOT_SOURCE]
        paths += [Path(folder, name) for name in names if "env" in name.lower() or name[0] == "."]
        if os.path.dirname(folder) == str(root) or folder == str(root):
            yield "PROJECT_NAME", os.path.basename(folder)
    for path in paths:
        if _ENV_FILE.fullmatch(path.name) and os.path.isfile(path):
            # What an example shows is public, whichever variable has it.
            is_example = _EXAMPLE.search(path.name)
            yield from ((_SHOWN if is_example else name, value) for name, value in _variables_in(path))


def _variables_in(path: Path) -> Iterator[Variable]:
    # Unlike dotenv_values, this keeps a value that a later line replaces, and logs nothing.
    from dotenv.parser import parse_stream

    # A file that we may not read is closed to the code under test too.
    with suppress(PermissionError):
        lines = parse_stream(io.StringIO(path.read_text("utf-8-sig", "replace")))
        # The loaders of Node.js take backticks for quotes.
        yield from ((line.key, line.value.strip("`")) for line in lines if line.key and line.value)
