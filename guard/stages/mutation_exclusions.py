"""The files that are left out of a mutation run: migrations, and those that the user names."""

import re
from collections.abc import Collection

from pathspec import GitIgnoreSpec

from goldguard.core.errors import InputError
from goldguard.core.filetypes import is_migration
from goldguard.core.project import Project
from goldguard.core.settings import listed
from goldguard.core.terminal import counted
from goldguard.guard.lock.model import Lock

SETTING = "mutation_exclude"


def exclusions(
    project: Project, lock: Lock | None, files: Collection[str], needs_score: bool
) -> tuple[dict[str, str], list[str]]:
    """For each file that is left out, why; and a note on any that the settings exclude in vain."""
    named, notes = _matching(project, project.settings.stated.get(SETTING), files), []
    # Otherwise the code's author could reach a minimum by excluding what survives.
    if (
        lock
        and needs_score
        and (unheld := named - _matching(project, lock.content.settings.get(SETTING), files))
    ):
        named -= unheld
        notes.append(
            f"Mutated in spite of {SETTING}: {first_files(sorted(unheld))}. Where a score is demanded, an "
            "exclusion counts once the lock holds it, which takes `goldguard amend`."
        )
    migrations = set(filter(is_migration, files)) - named
    if needs_score and migrations == set(files) - named:
        migrations.clear()  # The feature has no other code, so it could never have a score.
    reasons = dict.fromkeys(migrations, "migrations are left out") | dict.fromkeys(
        named, f"{SETTING} says so"
    )
    return dict(sorted(reasons.items())), notes


def first_files(files: list[str]) -> str:
    """The names of some files. `mutation.json` has them all."""
    shown, others = files[:3], files[3:]
    return ", ".join(shown) + (f" and {counted(len(others), 'other file')}" if others else "")


def _matching(project: Project, patterns: object, files: Collection[str]) -> set[str]:
    try:
        spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", pattern) for pattern in listed(patterns))
    except (ValueError, re.error) as error:
        remedy = "Write paths or globs as in .gitignore."
        raise InputError(f"{SETTING} cannot be read: {error}.", remedy, project.settings_file) from None
    return set(filter(spec.match_file, files))
