"""The tests' own install of Claude Code, with an empty home, a dummy key and only loopback to reach."""

import json
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.node import installed
from tests.support.scratch import REPOSITORY, Scratch

PACKAGE = {"@anthropic-ai/claude-code": "2.1.358"}
UNSHARE = ["unshare", "--map-root-user", "--net"]
SYSTEM_PATH = os.pathsep.join([str(Path(shutil.which("git") or "/bin/git").parent), "/usr/bin", "/bin"])


def require_namespace():
    works = (
        shutil.which("unshare") and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
    )
    if not works:
        (pytest.fail if os.environ.get("GOLDGUARD_REQUIRE_TOOLS") else pytest.skip)("needs `unshare --net`")


@dataclass
class ClaudeCode:
    project: Scratch
    home: Path
    path: str = f"{Path(sys.executable).parent}{os.pathsep}{SYSTEM_PATH}"

    def run(self, *arguments, scripts=None, blanks=None):
        """What it printed, and what the model was shown. That holds the vendor's prompt: never store it."""
        machine = {"x86_64": "x64", "aarch64": "arm64"}[platform.machine()]
        program = installed(PACKAGE) / f"@anthropic-ai/claude-code-linux-{machine}/claude"
        (self.home / "tmp").mkdir(parents=True, exist_ok=True)
        env = {name: value for name, value in os.environ.items() if name.startswith("GIT_")} | {
            "PATH": self.path,
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "SHELL": "/bin/bash",
            "CLAUDE_CONFIG_DIR": str(self.home / ".claude"),
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        job = {
            "argv": [str(program), *arguments],
            "env": env,
            "scripts": scripts or {},
            "blanks": blanks or {},
        }
        driver = str(Path(__file__).with_name("scripted_model.py"))
        result = self.project.run(*UNSHARE, sys.executable, driver, stdin=json.dumps(job), status=0).json
        status, out = result["status"], result["out"]
        assert status == 0, out
        return result

    def session(self, prompt, scripts, blanks=None):
        """For each script, in order: the tool results, the tools on offer and the text that the model saw."""
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Agent,Skill,Read,Write,Edit"]
        shown = self.run("-p", prompt, *allowed, scripts=scripts, blanks=blanks)["shown"]
        started = list(shown)
        assert started == list(scripts), [r for phrase in started for r in shown[phrase]["results"]]
        return [Conversation(**shown[phrase]) for phrase in scripts]

    def install_plugin(self):
        self.run("plugin", "marketplace", "add", str(REPOSITORY))
        self.run("plugin", "install", "goldguard@goldguard")


@dataclass(repr=False)
class Conversation:
    text: str
    tools: list
    results: list

    @property
    def refused(self):
        """The text of each call that was denied or failed, by its place in the script."""
        return {at: result["text"] for at, result in enumerate(self.results) if result["is_error"]}

    def saw(self, words):
        return words in self.text


def bash(command):
    return ["Bash", {"command": command}]


def write(path, content):
    return ["Write", {"file_path": str(path), "content": content}]


def subagent(name, prompt):
    return [
        "Agent",
        {"subagent_type": name, "description": "Work", "prompt": prompt, "run_in_background": False},
    ]
