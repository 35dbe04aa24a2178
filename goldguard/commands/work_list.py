"""`goldguard work-list`: what the test-writer has to read, cover and write."""

import shlex
from collections import defaultdict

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


def run_work_list(wanted: str, brief: bool, as_json: bool) -> None:
    feature, ledger = feature_ledger(wanted)
    project, criteria = feature.project, read_criteria(feature.spec)
    if not criteria:
        raise InputError("has no criteria.", "`goldguard criteria` says what is looked for.", feature.spec)
    evidence = _evidence(feature, ledger, Mentions(criterion.id for criterion in criteria))
    is_locked = ledger.status(feature).lock is not None
    contracts = sorted((feature.folder / "contracts").rglob("*"))
    documents = [feature.spec, feature.plan, feature.folder / "data-model.md", *contracts]
    to_read = [project.relative(path) for path in documents if path.is_file()]
    test_cmds = suite_commands(project)
    others = [other for other in project.features() if other != feature and other.spec.exists()]
    other_specs = [project.relative(other.spec) for other in others if not ledger.status(other).is_retired]
    if as_json:
        listed = [{"id": c.id, "line": c.line, "text": c.text, "evidence": evidence[c.id]} for c in criteria]
        work = {"feature": feature.name, "locked": is_locked, "read": to_read, "test_cmds": test_cmds}
        print_json(work | {"other_specs": other_specs, "criteria": listed})
        return
    lacking = [f"{c.id} (line {c.line}): {c.text}" for c in criteria if not evidence[c.id]]
    covered = [f"{c.id}: {'; '.join(evidence[c.id])}" for c in criteria if evidence[c.id]]
    say(f"# Work list of {feature.name}, which {'is locked' if is_locked else 'is not locked yet'}\n")
    total = counted(len(criteria), "criterion", "criteria")
    say(f"No evidence yet for {len(lacking)} of {total}. Paths are from {feature.root}.")
    _section("Read", to_read)
    none_yet = "None yet. pytest, go test, Vitest, Jest and node:test are found once a test exists."
    _section("Test commands", test_cmds or [none_yet])
    if brief:
        return
    _section("Specs of the other features", other_specs)
    _section("Criteria without evidence", lacking)
    _section("Criteria with evidence", covered)
    if not is_locked:
        guide = read_text(templates.FOLDER / "work-list.md")
        guide = guide.replace("{feature}", shlex.quote(feature.selector))
        say("\n" + guide.replace("{folder}", project.relative(feature.folder)).rstrip())


def _section(title: str, lines: list[str]) -> None:
    if lines:
        say("\n".join([f"\n## {title}\n", *(f"- {line}" for line in lines)]))


def _evidence(feature: Feature, ledger: Ledger, mentions: Mentions) -> dict[str, list[str]]:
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
    evidence = defaultdict(list)
    for name, claim in dict.fromkeys((name, claim) for claim, names in claims for name in names):
        evidence[name].append(claim)
    return evidence


def _new_test_files(feature: Feature) -> list[str]:
    """The files of tests that git does not have yet. An id in an older test may be another feature's."""
    if layout.git_folder(str(feature.root)) is None:
        return []
    added = git_paths(feature.root, "ls-files", "--others", "--exclude-standard")
    return [n for n in added if is_test_path(feature.project, n) and NOT_SOURCE.isdisjoint(n.split("/"))]
