"""Delivery story by story: the criteria that a lock defers, and the checks that it sets aside for them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from goldguard.core.errors import InputError, suggestion
from goldguard.guard.acceptance.document import Acceptance, Stories
from goldguard.guard.acceptance.mentions import Mentions
from goldguard.guard.lock.model import Content

NOT_YET = "not delivered yet."


@dataclass(frozen=True)
class Claimed:
    """The criteria that a check names. A literal example was not written for any story."""

    criteria: Sequence[str]
    is_literal: bool = False


@dataclass(frozen=True)
class Decision:
    """The deferred criteria with their reasons, and the checks that wait for them."""

    deferred: dict[str, str]
    set_aside: set[str]


@dataclass(frozen=True)
class Delivery:
    """What a draft is asked to deliver.

    `chosen` are the stories of `--story`. With `takes_all`, checks that were set aside are locked now,
    unless there are newer ones.
    """

    stories: Stories = field(default_factory=dict)
    chosen: Sequence[str] = ()
    takes_all: bool = False

    def decide(
        self, criteria: Iterable[str], checks: Mapping[str, Claimed], acceptance: Acceptance, before: Content
    ) -> Decision:
        """Only a check that is locked now lifts a deferral, and none lifts one that is stated now."""
        later = self._later(criteria, acceptance, before)
        locked = before.checks
        unlocked = {name: check for name, check in checks.items() if name not in locked}
        fresh = {
            name for name, check in unlocked.items() if not (check.is_literal or name in before.set_aside)
        }
        if self.takes_all and not (
            self.chosen or any(later.keys() & checks[name].criteria for name in fresh)
        ):
            fresh = set(unlocked)
        begun = self._criteria_of(self.chosen or self._stories_with(checks[name] for name in fresh))
        stated_now = later.keys() & acceptance.deferrals.keys() - before.deferred.keys()
        binding = stated_now | (later.keys() & self._criteria_of(self.stories) - begun)
        in_delivery = self._criteria_of(self.stories) - binding - later.keys() | begun - binding

        def waits(name: str, named: Collection[str]) -> bool:
            if not named or binding.issuperset(named):
                return bool(named)
            if name in locked:
                return later.keys() >= set(named)
            is_for_later = not binding.isdisjoint(self._criteria_of(self.stories).intersection(named))
            is_old = name not in fresh and bool(locked) and later.keys() >= set(named)
            return in_delivery.isdisjoint(named) and (is_for_later or is_old)

        set_aside = {name for name, check in checks.items() if waits(name, check.criteria)}
        taken = (check for name, check in unlocked.items() if name not in set_aside)
        lifted = {name for check in taken for name in check.criteria} - binding
        return Decision({name: why for name, why in later.items() if name not in lifted}, set_aside)

    def _later(self, criteria: Iterable[str], acceptance: Acceptance, before: Content) -> dict[str, str]:
        """What is deferred unless a check lifts it. Of a chosen story, only what is named by itself is."""
        chosen = self._criteria_of(self.chosen)
        by_name = {name for item in acceptance.statements if item.section == "later" for name in item.names}
        later = dict.fromkeys(set(criteria) - before.covered - chosen, NOT_YET) if self.chosen else {}
        later |= {
            name: why for name, why in acceptance.deferrals.items() if name in by_name or name not in chosen
        }
        settled = acceptance.waivers.keys() | before.superseded.keys()
        return {name: later[name] for name in criteria if name in later and name not in settled}

    def _criteria_of(self, stories: Iterable[str]) -> set[str]:
        return {name for story in stories for name in self.stories[story]}

    def _stories_with(self, checks: Iterable[Claimed]) -> list[str]:
        named = {name for check in checks for name in check.criteria}
        return [story for story, ids in self.stories.items() if not named.isdisjoint(ids)]


def stories_named(options: Iterable[str], stories: Stories) -> list[str]:
    """The stories that `--story` names, as in `US1`, `us1,us2` or `1`."""
    mentions, named = Mentions([], stories), []
    for word in (word.strip() for option in options for word in option.split(",")):
        found, rest = mentions.leading(f"US{word}" if word[:1].isdigit() else word)
        if rest or not found:
            remedy = suggestion(word, stories) if stories else "Drop --story: the spec has no user stories."
            raise InputError(f"The spec has no story '{word}'.", remedy)
        named += found
    return list(dict.fromkeys(named))


def deferred_stories(stories: Stories, content: Content) -> list[str]:
    """The stories of which nothing is checked yet."""
    covered = content.covered
    return [
        story for story, ids in stories.items() if covered.isdisjoint(ids) and content.deferred.keys() & ids
    ]


def by_story(criteria: Collection[str], stories: Stories, content: Content) -> list[str]:
    """The ids, with a story's name in place of all its criteria that are not waived."""
    settled = {*criteria, *content.waived, *content.superseded}
    whole = {
        name: story
        for story, ids in stories.items()
        if settled.issuperset(ids)
        for name in ids
        if name in criteria
    }
    return list(dict.fromkeys(whole.get(name, name) for name in criteria))
