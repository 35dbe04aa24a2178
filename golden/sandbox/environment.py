"""The variables and the command line of a sandboxed run."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from goldguard.golden.sandbox.routes import OWN_HOST

_NEVER_INHERITED = re.compile(
    r"(?:\w+_)?DATABASE_URL|BASE_URL|GOLDEN_DEMO_FS_ROOT|\w+_PROXY|NPM_CONFIG_NOPROXY"
    r"|NODE_TLS_REJECT_UNAUTHORIZED|PYTHONHTTPSVERIFY",
    re.IGNORECASE,
)
_TRUST_VARIABLES = (
    "SSL_CERT_FILE",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "NODE_EXTRA_CA_CERTS",
    "GIT_SSL_CAINFO",
    "AWS_CA_BUNDLE",
    "HTTPLIB2_CA_CERTS",
)
_NODE_REDIRECT = Path(__file__).resolve().with_name("node_redirect.cjs")
_RUNS_SCRIPTS = re.compile(
    r"(?:python|pypy)[\d.]*|node|deno|bun|tsx|ts-node|(?:ba|da|z|k)?sh|ruby|perl|php|java"
)
_SCRIPT = re.compile(r".*\.(?:py|[cm]?[jt]s|sh|rb|pl|php|go|jar)")


def without_real_services(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if not _NEVER_INHERITED.fullmatch(name)}


def proxy_variables(port: int) -> dict[str, str]:
    names = ("http_proxy", "https_proxy", "all_proxy")
    return dict.fromkeys([*names, *map(str.upper, names)], f"http://{OWN_HOST}:{port}")


def server_variables(port: int, certificate: Path, env: Mapping[str, str]) -> dict[str, str]:
    redirect = f"--require {json.dumps(str(_NODE_REDIRECT), ensure_ascii=False)}"
    return dict.fromkeys(_TRUST_VARIABLES, str(certificate)) | {
        "BASE_URL": f"http://{OWN_HOST}:{port}",
        "GOLDGUARD_FIXTURE_PORT": str(port),
        "NODE_OPTIONS": f"{env.get('NODE_OPTIONS', '')} {redirect}".strip(),
    }


def variables_away_from(root: Path, cwd: Path, env: Mapping[str, str]) -> dict[str, str]:
    """For a run that starts in `cwd`: `python -m` still finds what it would find from the root."""
    inherited = [str(root / entry) for entry in env.get("PYTHONPATH", "").split(os.pathsep) if entry]
    return {"PWD": str(cwd), "PYTHONPATH": os.pathsep.join([*inherited, str(root)])}


def anchored(command: Sequence[str], root: Path) -> list[str]:
    """The command with its own program or script named from the root. Other paths stay relative."""
    interpreted = False
    for at, word in enumerate(command):
        is_program = at == 0 or command[0] == "env"
        if (interpreted or _SCRIPT.fullmatch(word) or (is_program and os.sep in word)) and os.path.isfile(
            found := os.path.join(root, word.replace("{root}", str(root)))
        ):
            command = [*command[:at], found, *command[at + 1 :]]
            if not _RUNS_SCRIPTS.fullmatch(os.path.basename(word)):
                break
        if interpreted and word in ("-m", "-c", "-e"):
            break
        interpreted = interpreted or bool(_RUNS_SCRIPTS.fullmatch(os.path.basename(word)))
    return list(command)
