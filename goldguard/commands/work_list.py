"""`goldguard work-list`: what the test-writer has to read, cover and write."""

import shlex
from collections import defaultdict
from typing import TypedDict

from goldguard import templates
from goldguard.commands.features import feature_ledger
from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.files import read_text
from goldguard.core.git import git_paths
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.project import Feature
from goldguard.core.spec import read_criteria
from goldguard.core.terminal import counted, print_json, say
from goldguard.guard.acceptance.document import read_acceptance
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.ledger import Ledger
from goldguard.guard.lock.proof import named_checks
from goldguard.guard.suites import declared_tests, is_test_path, suite_commands


class _Criterion(TypedDict):
    id: str
    line: int
    text: str
    evidence: list[str]


class _WorkList(TypedDict):
    feature: str
    locked: bool
    read: list[str]
    test_cmds: list[str]
    other_specs: list[str]
    criteria: list[_Criterion]


def run_work_list(wanted: str, brief: bool, as_json: bool) -> None:
    feature, ledger = feature_ledger(wanted)
    work = _work(feature, ledger)
    if as_json:
        print_json(work)
        return
    lacking = [item for item in work["criteria"] if not item["evidence"]]
    state = "is locked" if work["locked"] else "is not locked yet"
    say(f"# Work list of {feature.name}, which {state}\n")
    total = counted(len(work["criteria"]), "criterion", "criteria")
    say(f"No evidence yet for {len(lacking)} of {total}. Paths are from {feature.root}.")
    _section("Read", work["read"])
    none_yet = "None yet. pytest, go test, Vitest, Jest and node:test are found once a test exists."
    _section("Test commands", work["test_cmds"] or [none_yet])
    if brief:
        return
    _section("Specs of the other features", work["other_specs"])
    _section("Criteria without evidence", [f"{c['id']} (line {c['line']}): {c['text']}" for c in lacking])
    covered = [item for item in work["criteria"] if item["evidence"]]
    _section("Criteria with evidence", [f"{item['id']}: {'; '.join(item['evidence'])}" for item in covered])
    if not work["locked"]:
        guide = read_text(templates.FOLDER / "work-list.md")
        guide = guide.replace("{feature}", shlex.quote(feature.selector))
        say("\n" + guide.replace("{folder}", feature.project.relative(feature.folder)).rstrip())


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say("\n".join([f"\n## {title}\n", *(f"- {line}" for line in lines)]))


def _work(feature: Feature, ledger: Ledger) -> _WorkList:
    project, criteria = feature.project, read_criteria(feature.spec)
    if not criteria:
        raise InputError("has no criteria.", "`goldguard criteria` says what is looked for.", feature.spec)
    evidence = _evidence(feature, ledger, Mentions(criterion.id for criterion in criteria))
    contracts = sorted((feature.folder / "contracts").rglob("*"))
    documents = [feature.spec, feature.plan, feature.folder / "data-model.md", *contracts]
    others = [other for other in project.features() if other != feature and other.spec.exists()]
    return {
        "feature": feature.name,
        "locked": ledger.status(feature).lock is not None,
        "read": [project.relative(path) for path in documents if path.is_file()],
        "test_cmds": suite_commands(project),
        "other_specs": [project.relative(o.spec) for o in others if not ledger.status(o).is_retired],
        "criteria": [
            {"id": item.id, "line": item.line, "text": item.text, "evidence": list(evidence[item.id])}
            for item in criteria
        ],
    }


def _evidence(feature: Feature, ledger: Ledger, mentions: Mentions) -> dict[str, dict[str, None]]:
    """What claims each criterion. No test is run: whether a claim holds is for `lock --check` to say."""
    acceptance = read_acceptance(feature.acceptance_file, mentions)
    claims = [(f"not covered: {reason}", [name]) for name, reason in acceptance.waivers.items()]
    if lock := ledger.status(feature).lock:
        claims += [(name, check["criteria"]) for name, check in named_checks(lock.content)]
    else:
        claims += [(f"vector {name}", item.covers) for name, item in ledger.oracle.vectors(feature).items()]
        claims += [(row.tests.replace("`", ""), row.criteria) for row in acceptance.rows]
        claims += [
            (f"{file}::{test.name}", mentions.in_name(f"{test.name} {test.comment}"))
            for file in _new_test_files(feature)
            for test in declared_tests(feature.root, file)
        ]
    evidence: dict[str, dict[str, None]] = defaultdict(dict)
    for claim, names in claims:
        for name in names:
            evidence[name][claim] = None
    return evidence


def _new_test_files(feature: Feature) -> list[str]:
    """The files of tests that git does not have yet. An id in an older test may be another feature's."""
    if layout.git_folder(str(feature.root)) is None:
        return []
    added = git_paths(feature.root, "ls-files", "--others", "--exclude-standard")
    return [n for n in added if is_test_path(feature.project, n) and NOT_SOURCE.isdisjoint(n.split("/"))]
