"""Hypothesis strategies that several areas share."""

from hypothesis import strategies as st

_TRICKY_TEXT = [
    "",
    "007",
    "1e3",
    "true",
    "null",
    "~",
    "2026-01-31",
    "a: b",
    " x ",
    "#",
    "<<",
    "=",
    "\n",
    "\x85",
    "😀",
]


def json_values(floats_may_be_odd=False):
    text = st.text(max_size=8) | st.sampled_from(_TRICKY_TEXT)
    floats = st.floats(allow_nan=floats_may_be_odd, allow_infinity=floats_may_be_odd)
    scalars = st.none() | st.booleans() | st.integers() | floats | text
    keys = text.filter(lambda key: not key.startswith("$"))
    return st.recursive(
        scalars,
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
        max_leaves=10,
    )
