"""`review-packet.md`: all that a reviewer needs, and none of the implementer's reasoning."""

import json

from goldguard import templates
from goldguard.core import markdown
from goldguard.core.artifacts import Record, Workspace
from goldguard.core.files import read_text
from goldguard.core.secrets import masked
from goldguard.guard.lock.decisions import amendment_diff
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.model import SHORT, Entry, Lock
from goldguard.guard.lock.mutant_waivers import waivers_to_judge
from goldguard.guard.lock.skeleton import skeleton_commit
from goldguard.guard.mutation.report import mutants_markdown
from goldguard.guard.review.answer import ANSWER_SCHEMA
from goldguard.guard.review.binding import binding_of
from goldguard.guard.review.diff import code_diff
from goldguard.guard.review.outputs import REVIEW_PACKET, REVIEW_REQUEST, REVIEW_SCHEMA
from goldguard.guard.stages.run_tests import TESTS


def write_packet(workspace: Workspace, ledger: Ledger, lock: Lock, verdict: Record, base: str | None) -> None:
    """`verdict` is the result of the mechanical checks.

    `base` is where the diff starts, if not at the skeleton.
    """
    feature = workspace.feature
    binding = binding_of(workspace, lock)
    instructions = (templates.FOLDER / "review-packet.md").read_text("utf-8").strip()
    sections = [
        instructions.replace("{feature}", markdown.plain(feature.name)).replace("{packet}", binding),
        f"## The spec: {markdown.code(feature.project.relative(feature.spec))}",
        markdown.fenced(read_text(feature.spec), "markdown"),
        "## Criteria",
        *map(_criterion, verdict["criteria"]),
        "## Amendments to judge",
        *([_amendment(workspace, entry, ledger) for entry in lock.pending] or ["There are none."]),
        *waivers_to_judge(workspace, lock),
        "## Mechanical results",
        *_results(workspace, verdict),
        *(mutants_markdown(verdict["mutation"]) if verdict["mutation"] else []),
        "## The code",
        *_code(workspace, base or skeleton_commit(feature, lock, ledger)),
    ]
    request = {
        "packet": binding,
        "criteria": [criterion["id"] for criterion in verdict["criteria"]],
        "amendments": [entry["link"][:SHORT] for entry in lock.pending],
    }
    workspace.write_text(REVIEW_PACKET, "\n\n".join(sections) + "\n")
    workspace.write_text(REVIEW_SCHEMA, json.dumps(ANSWER_SCHEMA, indent=2))
    workspace.write(REVIEW_REQUEST, request, workspace.hashes(feature.spec) | workspace.code_hashes())


def _criterion(criterion: Record) -> str:
    lines = [
        f"- **{markdown.plain(criterion['id'])}** (line {criterion['line']}): "
        f"{markdown.plain(criterion['text'])}"
    ]
    lines += [
        f"  - {item['kind']} {markdown.code(item['id'])}: {markdown.plain(item['outcome'])}"
        for item in criterion["evidence"]
        if item["kind"] != "review"
    ]
    return "\n".join(lines)


def _amendment(workspace: Workspace, entry: Entry, ledger: Ledger) -> str:
    diff = amendment_diff(workspace.feature, entry, ledger)
    facts = [f"Reason given: {entry.get('reason', '')}", *entry.get("changes", [])]
    shown = markdown.fenced(diff, "diff") if diff else "History does not hold its diff; read the files."
    return "\n\n".join([f"### {entry['link'][:SHORT]}", markdown.fenced("\n".join(facts)), shown])


def _results(workspace: Workspace, verdict: Record) -> list[str]:
    lines = []
    for name, status in verdict["checks"].items():
        if name != "review":
            lines.append(f"{name}: {status}, {verdict['summaries'][name]}")
            lines += [f"  {problem}" for problem in verdict["problems"][name]]
    suites = (workspace.read_if_fresh(TESTS) or {}).get("suites", [])
    raw = [f"$ {suite['command']}\n{masked(suite['output'])[-4000:]}" for suite in suites]
    return [markdown.fenced(text) for text in ["\n".join([*lines, *verdict["notes"]]), *raw]]


def _code(workspace: Workspace, since: str | None) -> list[str]:
    if since is None:
        return [
            "History no longer has the commit from before the code, so there is no diff. "
            "Read the project's files."
        ]
    diff = code_diff(workspace.feature.project, since)
    sections = [
        f"Changes since {since[:SHORT]}, uncommitted ones included:",
        markdown.fenced(diff.text, "diff"),
    ]
    return sections + (
        ["Changed too, and not shown:", markdown.fenced("\n".join(diff.left_out))] if diff.left_out else []
    )
