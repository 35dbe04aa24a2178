"""Finding criterion ids in table cells and test names: `FR-003`, `test_fr003_total`, `TestUS1_AC2`."""

import re
from collections.abc import Callable, Iterable

_PIECE = re.compile(r"[^\W\d_]+|\d+")
# An id starts and ends at a word's edge, which in a name may be a change of case.
_START = r"(?:(?<![A-Za-z0-9])|(?<=[a-z0-9])(?=[A-Z]))"
_END = r"(?![0-9a-z]|\.[0-9])"
_RANGE = re.compile(r"\s*(?:\.{2,3}|…|[–—~〜-]|to|through|à|a|al|bis)\s*", re.IGNORECASE)
_ID_LIKE = r"\b(?:[A-Z]{1,10}(?:-[A-Z]+)*-\d[\w.-]*(?<![.-])|US\d+/AC\d+)"
_STORY_WORD = r"(?:user[ _-]?)?story|us"


class Mentions:
    """Finds one spec's criterion ids in text, however a name has to spell them.

    With `stories`, it finds their names too, as in `US2` or `User Story 2`.
    """

    def __init__(self, ids: Iterable[str], stories: Iterable[str] = ()):
        stories = list(stories)
        self.ids = [*stories, *ids]
        self._place = {name: at for at, name in enumerate(self.ids)}
        self._by_key = {id_key(name): name for name in self.ids}
        spellings = "|".join(
            rf"(?:{_STORY_WORD})[ -]?0*{re.escape(name[2:])}(?!\W?AC\W?\d)"
            if name in stories
            else _spelling(name)
            for name in sorted(self.ids, key=len, reverse=True)
        )
        self._pattern = re.compile(f"{_START}(?i:{spellings or '(?!)'}){_END}")
        self._id_like = re.compile(_ID_LIKE + (r"|\bUS\d+\b" if stories else ""))

    def in_name(self, text: str) -> list[str]:
        return list(dict.fromkeys(self._named(found[0]) for found in self._pattern.finditer(text)))

    def leading(self, text: str) -> tuple[list[str], str]:
        """The ids that the text starts with, ranges spelled out, and the rest of the text."""
        ids: list[str] = []
        end = 0
        for found in self._pattern.finditer(text):
            between = text[end : found.start()]
            if ids and _RANGE.fullmatch(between):
                ids += self.ids[self._place[ids[-1]] + 1 : self._place[self._named(found[0])]]
            elif not re.fullmatch(r"(?i)\W*(?:(?:and|et|y|e|und)\W+)?", between):
                break
            ids.append(self._named(found[0]))
            end = found.end()
        return ids, text[end:]

    def rewritten(self, text: str, change: Callable[[list[str]], list[str]], every: bool = False) -> str:
        """The text with its first run of ids, or `every` run, replaced by what `change` makes of them."""
        if not (first := self._pattern.search(text)):
            return text
        ids, rest = self.leading(text[first.start() :])
        run = text[first.start() : len(text) - len(rest)] if change(ids) == ids else ", ".join(change(ids))
        return text[: first.start()] + run + (self.rewritten(rest, change, every) if every else rest)

    def unknown(self, text: str) -> list[str]:
        """What looks like an id and is none of the spec's."""
        return self._id_like.findall(self._pattern.sub(" ", text))

    def _named(self, spelled: str) -> str:
        if spelled in self._place:
            return spelled
        return (
            self._by_key.get(id_key(spelled))
            or self._by_key[id_key(re.sub(f"(?i){_STORY_WORD}", "US", spelled))]
        )


def id_key(name: str) -> tuple[str, ...]:
    """What all spellings of an id have in common, also with letters run together, as in FRCRED001."""
    runs = re.findall(r"\d+|\D+", "\0".join(_PIECE.findall(name)))
    parts = (str(int(run)) if run.isdigit() else run.replace("\0", "").casefold() for run in runs)
    return tuple(filter(None, parts))


def _spelling(name: str) -> str:
    pattern, previous_end = "", 0
    for piece in _PIECE.finditer(name):
        if pattern and name[previous_end - 1].isdigit():
            if previous_end != piece.start():  # Nothing stands before the a of FR-003a.
                pattern += r"[\W_]" if piece[0].isdigit() else r"[\W_]{0,3}"
        elif pattern:
            pattern += r"[\W_]?"
        pattern += f"0*{int(piece[0])}" if piece[0].isdigit() else re.escape(piece[0])
        previous_end = piece.end()
    return pattern
