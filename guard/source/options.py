"""The options on a runner's command line that cannot turn a failure into a pass."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

ANY, NUMBER = r".+", r"\d+"
_NOTHING = r"(?!)"


@dataclass(frozen=True)
class FreeOptions:
    """A runner's free options, as regular expressions: `switches`, and `valued` with their free values.

    `others_with_value` take the next word even if it looks like an option. `lists` take all the words up to
    the next option. The runner's own options end at `last`.
    """

    switches: str
    valued: Mapping[str, str]
    others_with_value: str = _NOTHING
    lists: str = _NOTHING
    last: str = "--"

    def places(self, words: Sequence[str], start: int = 0) -> Iterator[int]:
        """The places of the free options and their values, among the words from `start` on."""
        at, is_in_list = start, False
        while at < len(words) and not re.fullmatch(self.last, words[at]):
            size = self._size(words[at : at + 2])
            is_in_list = is_in_list or bool(re.fullmatch(self.lists, words[at].partition("=")[0]))
            # Near a list, an option decides whether the next word is one of its items.
            if size and not (
                is_in_list and any(word[:1] != "-" for word in words[at + size : at + size + 1])
            ):
                yield from range(at, at + size)
            at += size or (2 if re.fullmatch(self.others_with_value, words[at]) else 1)

    def _size(self, words: Sequence[str]) -> int:
        """How many of these words make up a free option."""
        name, equals, attached = words[0].partition("=")
        value = attached if equals else "".join(word for word in words[1:] if word[:1] != "-")
        if any(re.fullmatch(key, name) and re.fullmatch(free, value) for key, free in self.valued.items()):
            return 1 if equals else 2
        return 1 if re.fullmatch(self.switches, words[0]) else 0
