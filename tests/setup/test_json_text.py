import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.core.errors import InputError
from goldguard.core.light import jsonc
from goldguard.setup.jsontext import JsonText

TRICKY = st.text('a"\\/*,{}[]: \n', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | TRICKY,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TRICKY, inner, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", ' /* kept, "}" */ ', " // kept ]\n"])


def opened(folder, text):
    (folder / "a.json").write_bytes(text.encode())
    return JsonText(folder / "a.json")


def typed(value, gap):
    """The value as JSON, with a drawn gap around every token."""
    if isinstance(value, dict):
        members = ",".join(f"{typed(key, gap)}:{typed(item, gap)}" for key, item in value.items())
        return f"{gap()}{{{members}{gap()}}}{gap()}"
    if isinstance(value, list):
        return f"{gap()}[{','.join(typed(item, gap) for item in value)}{gap()}]{gap()}"
    return gap() + json.dumps(value) + gap()


@given(st.lists(TRICKY, max_size=3), st.dictionaries(TRICKY, VALUES, max_size=3), VALUES, st.data())
def test_edits_change_only_what_they_name(tmp_path_factory, items, others, new, data):
    text = typed(others | {"list": items}, lambda: data.draw(GAPS))
    file = opened(tmp_path_factory.getbasetemp(), text)
    file.add(["list"], new)
    file.add([], new, "new")
    assert file.data == others | {"list": [*items, new], "new": new}
    at = data.draw(st.integers(0, len(items)))
    file.remove(["list", at])
    file.remove(["new"])
    assert file.data == others | {"list": [item for place, item in enumerate([*items, new]) if place != at]}
    assert file.text.count("kept") == text.count("kept")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{\n"a": 1,\n"b"\n}', 4),
        ("[]", 1),
        ('{"a": 1} /* open', 1),
        ('/*\n\n*/ {"a": "open', 3),
        ("[" * 10**5, None),
    ],
    ids=["syntax", "list", "comment", "string", "deep"],
)
def test_a_fault_has_its_line(tmp_path, text, line):
    with pytest.raises(InputError) as raised:
        _ = opened(tmp_path, text).data
    assert raised.value.line == line


@given(VALUES, st.data())
def test_comments_do_not_change_the_value(value, data):
    assert jsonc.loads(typed(value, lambda: data.draw(GAPS))) == value


def test_a_trailing_comma_is_dropped_even_before_a_comment():
    assert jsonc.loads('{"a": [",]", /* last */], // end\n}') == {"a": [",]"]}
