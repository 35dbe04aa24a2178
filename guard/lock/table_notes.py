"""What `lock` and `amend` write into `acceptance-tests.md`."""

from collections.abc import Sequence

from goldguard.core.project import Feature
from goldguard.core.spec import Criterion, stories_of
from goldguard.guard.acceptance.document import Statement, acceptance_for
from goldguard.guard.acceptance.edits import Edit, with_item, with_proof
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.acceptance.restating import with_moves, with_statements_narrowed
from goldguard.guard.lock.deferrals import by_story
from goldguard.guard.lock.locked_versions import locked_text
from goldguard.guard.lock.model import Content
from goldguard.guard.lock.moves import FORMER, moved_criteria
from goldguard.guard.lock.proof import proof_table


def notes_of(feature: Feature, content: Content, criteria: Sequence[Criterion]) -> list[Edit]:
    """The edits that make the file say what the lock does: its deferrals, its waivers and its proof."""
    path, stories, covered = feature.acceptance_file, stories_of(criteria), content.covered

    def left(item: Statement) -> list[str]:
        ids = [one for name in item.names for one in stories.get(name, [name])]
        if covered.isdisjoint(ids) and (item.section == "waivers" or content.deferred.keys() & ids):
            return item.names
        standing = content.waived if item.section == "waivers" else content.deferred
        return by_story([name for name in ids if name in standing], stories, content)

    edits = [with_statements_narrowed(path, Mentions(one.id for one in criteria), stories, left)]
    stated = acceptance_for(path, criteria).deferrals
    unstated = {name: why for name, why in content.deferred.items() if name not in stated}
    for reason in dict.fromkeys(unstated.values()):
        names = by_story([name for name in unstated if unstated[name] == reason], stories, content)
        entry = f"{', '.join(names)}: {reason}"
        edits.append(with_item(path, "later", "Later", entry))
    return [*edits, with_proof(proof_table(content))]


def renumbering(feature: Feature, locked: Content, criteria: Sequence[Criterion]) -> list[Edit]:
    """The edit that lets the locked lines follow their criteria, if any have moved."""
    if not (moves := moved_criteria(locked, criteria)):
        return []
    path = feature.acceptance_file
    text = locked_text(feature, feature.project.relative(path), locked)
    today = {old: "" if new.startswith(FORMER) else new for old, new in moves.items()}
    # Without the locked version, every line is taken for old. That leaves a new criterion without evidence.
    lines = path.read_text("utf-8-sig", "replace") if text is None else text
    return [with_moves(path, lines, Mentions(locked.criteria), stories_of(criteria), today)]
