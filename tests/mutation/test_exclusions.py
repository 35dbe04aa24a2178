"""Code that gets no mutants, and who may say so."""

import pytest

from goldguard.core.errors import InputError
from goldguard.core.project import Project
from goldguard.guard.stages.mutation_exclusions import exclusions
from tests.mutation import trees
from tests.mutation.tools import quick_mutation
from tests.support.in_process import call

SETTINGS = ".specify/goldguard.yml"
MIGRATION = "alembic/versions/e2412789c190_tables.py"
UNTESTED = "def run():\n    return 1\n"


def test_exclusions_are_named_and_reach_a_minimum_only_through_the_lock(planted):
    project = planted(trees.WELL_TESTED).write({MIGRATION: UNTESTED, "scripts/seed.py": UNTESTED})
    project.write({SETTINGS: {"mutation_exclude": "./scripts"}})
    verdict = call(project, "verify --json", 0, SPECKIT_MUTATION_WORKERS="1").json
    assert verdict["mutation"]["score"] == 1
    assert verdict["mutation"]["notes"] == [
        f"Not mutated: {MIGRATION}, because migrations are left out.",
        "Not mutated: scripts/seed.py, because mutation_exclude says so.",
    ]
    demanded = quick_mutation(project, "--min-score 1", status=1)
    assert any("in spite of mutation_exclude: scripts/seed.py" in note for note in demanded["notes"])


def test_a_lock_holds_the_exclusions_that_it_was_made_with(project):
    project.write({SETTINGS: {"mutation_exclude": ["scripts/*.py"], "min_score": 1}})
    trees.WELL_TESTED.plant(project).write({"scripts/seed.py": UNTESTED})
    assert quick_mutation(project)["score"] == 1


def test_migrations_are_mutated_if_a_demanded_score_has_no_other_code(project):
    assert exclusions(Project(project.root), None, [MIGRATION], needs_score=True) == ({}, [])
    assert MIGRATION in exclusions(Project(project.root), None, [MIGRATION], needs_score=False)[0]


def test_a_pattern_that_cannot_be_read_is_refused_by_name(project):
    project.write({SETTINGS: {"mutation_exclude": "scripts\\"}})
    with pytest.raises(InputError, match="mutation_exclude cannot be read"):
        exclusions(Project(project.root), None, ["shop.py"], needs_score=False)
