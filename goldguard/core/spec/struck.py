"""Telling a criterion that was struck through from one that was only corrected."""

import re

_SPAN = re.compile(r"~~.*?~~")
# What may stand beside the struck words. Anything else may be the new wording.
_REMARK = re.compile(
    r"(?i)\W*(?:$|\([^()]*\)\W*$|(?:removed|dropped|deleted|withdrawn|cancell?ed|superseded|replaced|obsolete"
    r"|deprecated|descoped|out of scope|no longer|not needed|n/a|moved to|merged into|supprimée?|retirée?"
    r"|eliminad[oa]|removid[oa]|rimoss[oa]|entfällt|entfernt|gestrichen)\b|已?(?:删除|刪除|移除|废弃)|削除|廃止|삭제)"
)
_STATES_A_RULE = re.compile(r"\b(?:MUST|SHALL|SHOULD)\b")


def is_struck(wording: str) -> bool:
    """True if no more than a remark is left. An id that is struck alone leaves `~~~~` before the wording."""
    left = _SPAN.sub("", wording)
    if wording.startswith("~~~~") and "~~" not in wording[4:]:
        return True
    return left != wording and _REMARK.match(left) is not None and not _STATES_A_RULE.search(left)
