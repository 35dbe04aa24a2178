"""The order in which mutants are tried, so that those which fit in a budget are a fair sample."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping

from goldguard.core.values import digest_of


def even_order(criteria_by_mutant: Mapping[str, Collection[str]]) -> list[str]:
    """The mutants' ids, with the criteria taking turns. Digests shuffle them, alike on every machine.

    Those that no criterion reaches keep their share of any first part. Left for last, they would lift its
    score.
    """
    shuffled = sorted(criteria_by_mutant, key=digest_of)
    queues: dict[str, deque[str]] = defaultdict(deque)
    for name in shuffled:
        for criterion in criteria_by_mutant[name]:
            queues[criterion].append(name)
    turns, reached = (
        deque(queues[criterion] for criterion in sorted(queues, key=digest_of)),
        dict[str, None](),
    )
    while turns:
        queue = turns.popleft()
        while queue and queue[0] in reached:
            queue.popleft()
        if queue:
            reached[queue.popleft()] = None
            turns.append(queue)
    groups = list(reached), [name for name in shuffled if name not in reached]
    places = {name: (at + 0.5) / len(group) for group in groups for at, name in enumerate(group)}
    return sorted(places, key=places.__getitem__)
