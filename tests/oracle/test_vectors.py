"""From the spec and vectors.yaml to the list of vectors."""

import json

import pytest

from goldguard.core.errors import InputError
from goldguard.core.settings import SETTINGS_SCHEMA
from goldguard.golden.stages.extract import read_sources
from goldguard.golden.vectors.schema import VECTORS_SCHEMA
from tests.support.oracle import SUM_EXAMPLE, demo, drift_of, spec, statuses
from tests.support.scratch import FEATURE, REPOSITORY


def sources(project):
    return read_sources(project.feature())


def test_a_literal_covers_its_criterion_and_keeps_its_id_when_the_spec_grows(project):
    [before] = sources(demo(project)).vectors
    project.write({f"{FEATURE}/spec.md": spec("New.", "Input: [1, 2, 3] -> Output: 6", SUM_EXAMPLE, "Last.")})
    [after] = sources(project).vectors
    assert (before["covers"], after["covers"]) == (["FR-001"], ["FR-002", "FR-003"])
    assert (after["id"], after["source"]) == (before["id"], f"{FEATURE}/spec.md:6")


def test_the_plan_gives_literals_too(project):
    demo(project, "Prose.", files={f"{FEATURE}/plan.md": "# Plan\n\n- Input: [2] -> Output: 2\n"})
    [vector] = sources(project).vectors
    assert (vector["input"], vector["covers"], vector["source"]) == ([2], [], f"{FEATURE}/plan.md:3")


def test_a_literal_can_be_rebound_or_dismissed(project):
    [literal] = sources(demo(project, real="print(0)")).vectors
    rebound = {"targets": {"t": {"call": "builtins:sum"}}, "literals": {literal["id"]: {"target": "t"}}}
    assert statuses(project.write({f"{FEATURE}/vectors.yaml": rebound})) == ["PASS"]
    project.write({f"{FEATURE}/vectors.yaml": {"literals": {literal["id"]: {"dismiss": "an illustration"}}}})
    drift = drift_of(project)
    assert (drift["verdict"], drift["vectors"], len(drift["dismissed"])) == ("FAIL", [], 1)


def test_targets_inherit_limits_but_not_how_the_default_program_is_fed(project):
    vectors = {"settings": {"timeout": 3}, "targets": {"default": {"call": "a:b"}, "cli": {"real_cmd": "x"}}}
    targets = sources(demo(project, vectors=vectors, input_method="stdin", memory_mb=99)).authored.targets
    assert (targets["default"].call, targets["default"].real_cmd, targets["default"].timeout) == (
        "a:b",
        None,
        3,
    )
    assert (targets["cli"].timeout, targets["cli"].memory_mb, targets["cli"].input_method) == (3, 99, "auto")


def test_drafts_are_counted_apart_and_never_run(project):
    drift = drift_of(
        demo(project, vectors=[{"id": "d", "draft": True, "target": "later", "input": 1, "output": 2}])
    )
    assert (drift["verdict"], len(drift["vectors"]), drift["drafts"]) == ("PASS", 1, 1)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{covers: [FR-01], input: 1}", "Did you mean 'FR-001'?"),
        ("{target: defalt, input: 1}", "Did you mean 'default'?"),
        ("{id: first, input: 2}", "already used on line 2"),
        ("{input: 1, output: 1, raises: ValueError}", "either output or raises"),
        ("{input: 1, output: {a: {$regx: b}}}", "Did you mean '$regex'?"),
        ("{input: 1, stdout: {a: 1}}", "text or a matcher"),
        ("{target: f, args: [a]}", "takes no args"),
        ("{target: f, input: 1}", "spreads its input"),
    ],
)
def test_a_bad_vector_is_refused_with_its_line(project, entry, words):
    text = f"vectors:\n  - {{id: first, input: 1}}\n  - {entry}\ntargets:\n  f: {{call: a:b, spread: true}}\n"
    with pytest.raises(InputError) as caught:
        sources(demo(project, vectors=text))
    assert caught.value.line == 3
    assert words in str(caught.value)


@pytest.mark.parametrize(
    "vectors",
    [
        {"targets": {"../up": {"call": "a:b"}}},
        {"targets": {"t": {}}},
        {"targets": {"t": {"call": "a.b"}}},
        {"targets": {"t": {"call": "a:b", "real_cmd": "c"}}},
        {"literals": {"lit-0": {"dismiss": "gone"}}},
    ],
)
def test_a_bad_target_or_literal_is_refused(project, vectors):
    with pytest.raises(InputError, match=r"vectors\.yaml:1"):
        sources(demo(project, vectors=vectors))


def test_criterion_ids_may_be_typed_in_any_case(project):
    assert sources(demo(project, "Prose.", vectors=[{"covers": "fr-001"}])).vectors[0]["covers"] == ["FR-001"]


@pytest.mark.parametrize(("name", "schema"), [("vectors", VECTORS_SCHEMA), ("settings", SETTINGS_SCHEMA)])
def test_the_published_schema_is_the_one_in_use(name, schema):
    published = json.loads((REPOSITORY / f"templates/schemas/{name}.schema.json").read_text())
    assert published == schema, "Run `make templates`."
