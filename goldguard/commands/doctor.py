"""`goldguard doctor`."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from goldguard.core.errors import CheckFailed
from goldguard.core.project import find_project
from goldguard.core.terminal import print_json, say
from goldguard.setup.agents import Agent, detected_agents, integrations, named_agents
from goldguard.setup.diagnosis import Finding, has_hook, hook_finding, project_findings, workflow_findings

_COLOURS = {"OK": "", "NOTE": "yellow", "FAIL": "red"}


def run_doctor(agent_names: Sequence[str], as_json: bool) -> None:
    project = find_project()
    root, findings = project.root, {"project": list(project_findings(project))}
    named = named_agents(agent_names)
    active, titles = {}, {"project": "Project"}
    for agent in named or detected_agents(root):
        hook = hook_finding(agent, root)
        active[agent.name], titles[agent.name] = hook.status == "OK", agent.title
        if named or active[agent.name] or _is_expected(agent, root):
            findings[agent.name] = [hook, *workflow_findings(agent, root)]
        else:
            findings[agent.name] = [Finding("NOTE", hook.text)]
    if not any(active.values()):
        remedy = "" if active else " Run `goldguard init --agent NAME`."
        findings["project"].append(Finding("FAIL", f"The guard is not active for any agent.{remedy}"))
    failed = any(finding.status == "FAIL" for group in findings.values() for finding in group)
    if as_json:
        listed = {name: [dataclasses.asdict(item) for item in group] for name, group in findings.items()}
        print_json({"verdict": "FAIL" if failed else "PASS", "active": active, "findings": listed})
    else:
        for name, group in findings.items():
            say(titles[name], "bold")
            for finding in group:
                say(f"  {finding.status:<4}  {finding.text}", _COLOURS[finding.status])
    if failed:
        raise CheckFailed


def _is_expected(agent: Agent, root: Path) -> bool:
    """Whether the team set the agent up. A leftover folder of another is worth a note, and no more."""
    return agent.integration in integrations(root) or has_hook(agent, root)
