"""The step that gives each agent a `test-writer` and a `spec-reviewer`, from the plugin's files."""

import json

from goldguard import templates
from goldguard.core.files import read_text
from goldguard.core.light.phase import PHASES, SPEC_REVIEWER
from goldguard.setup.agents import CLAUDE, CODEX, CURSOR, OPENCODE, Agent
from goldguard.setup.run import Run

_READ_ONLY = {
    CODEX.name: 'sandbox_mode = "read-only"\n',
    CURSOR.name: "readonly: true\n",
    OPENCODE.name: "permission:\n  edit: deny\n  bash: deny\n",
}


def subagent_text(agent: Agent, role: str) -> str:
    source = read_text(templates.EXTENSION / "agents" / f"{role}.md")
    if agent is CLAUDE:
        return source
    _, front_matter, body = source.split("---\n", 2)
    description = dict(line.split(": ", 1) for line in front_matter.splitlines())["description"]
    limits = _READ_ONLY.get(agent.name, "") if role == SPEC_REVIEWER else ""
    if agent is CODEX:
        head = f'name = "{role}"\ndescription = {json.dumps(description)}\n{limits}'
        return f"{head}developer_instructions = '''{body}'''\n"
    identity = "mode: subagent" if agent is OPENCODE else f"name: {role}"
    return f"---\n{identity}\ndescription: {description}\n{limits}---\n{body}"


def install(run: Run) -> None:
    for agent in run.agents:
        for role in PHASES:
            run.write(agent.subagent_file(role), subagent_text(agent, role))


def undo(run: Run) -> None:
    for agent in run.agents:
        for role in PHASES:
            run.remove(agent.subagent_file(role))
