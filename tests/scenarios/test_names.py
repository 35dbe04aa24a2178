import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldguard.core.values import rewritten
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.playing.session import Session
from goldguard.golden.steps.actions import COMMAND, SERVICE
from goldguard.golden.steps.agreement import Agreement, Known
from goldguard.golden.steps.layouts import is_option, joined, split_arguments, split_request

LEAVES = st.integers(-5, 5) | st.text("ab #.", max_size=4) | st.booleans()
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text("xy"), inner), max_leaves=8
)


def passes(*pairs, session=None):
    session = session or Session(SERVICE, Tolerance())
    replies = (({"output": expected}, {"status": 200, "value": actual}) for expected, actual in pairs)
    return all(session.finding(*pair).status == "PASS" for pair in replies)


@pytest.mark.parametrize(
    ("pairs", "holds"),
    [
        ([("$a", 7), ("$a", 7)], True),
        ([("$a", 7), ("$a", 8)], False),
        ([("$a", 7), ("$a", "7")], False),
        ([("$a", 1), ("$a", True)], False),
        ([("$a", None)], False),
        ([(["$a", "$b"], [1, 1])], True),
        ([(["$a", "$a"], [1, 2])], False),
        ([("#$a.", "#1.2."), ("$a", "1.2")], True),
        ([("No. $a", "No. 7"), ("$a", 7), ("$a", "7")], True),
        ([("No. $a", "No. 7 or 8")], False),
        ([("$$a costs $5", "$a costs $5")], True),
        ([("$$a", "b")], False),
        ([({"$contains": "#$a"}, "see #12 now"), ("$a", 12)], True),
        (
            [
                ({"$contains": {"$contains": {"id": "$a", "n": 2}}}, [{"id": 5, "n": 1}, {"id": 6, "n": 2}]),
                ("$a", 6),
            ],
            True,
        ),
        ([({"$unordered": [["$a", "$b"], ["$b", 3]]}, [[2, 3], [1, 2]]), ("$a", 1)], True),
        ([({"$unordered": ["$a", "$b"]}, [1])], False),
        ([({"$literal": "$a"}, 1)], False),
        ([({"$a": 1}, {"b": 1})], False),
        ([("$a", {"$any": "number"}), ("$a", 3)], False),
    ],
)
def test_a_name_takes_a_value_and_keeps_it(pairs, holds):
    assert passes(*pairs) == holds


@given(VALUES, VALUES)
def test_a_value_whose_leaves_are_named_fits_itself_and_then_nothing_else(value, other):
    numbers = iter(range(1000))
    pattern = rewritten(value, lambda _: f"$n{next(numbers)}")
    assert passes((pattern, value), (pattern, value))
    assert passes((pattern, value), (pattern, other)) == passes((value, other))


def test_an_action_gets_each_value_in_the_form_of_its_place():
    session = Session(SERVICE, Tolerance())
    assert passes(
        ({"n": "$n", "at": "/x/$t", "s": "$s"}, {"n": 5, "at": "/x/7", "s": "a/b c"}), session=session
    )
    step = {"request": "GET /$s?q=$s", "headers": {"Id": "$n"}, "input": ["$n", "$t", "#$n", "$$n"]}
    sent = {"request": "GET /a%2Fb%20c?q=a%2Fb%20c", "headers": {"Id": "5"}, "input": [5, 7, "#5", "$n"]}
    assert session.action(step) == sent


@pytest.mark.parametrize(
    ("step", "is_left_out"),
    [
        ({"request": "GET /$task1", "status": 404}, True),
        ({"request": "DELETE /$task1"}, True),
        ({"request": "GET /$task1", "output": {"id": "$task1"}}, False),
        ({"request": "GET /$task2", "status": 404}, False),
        ({"request": "GET /$list1", "status": 404}, False),
        ({"request": "GET /1", "status": 404, "made": {"stand_ins": ["1"]}}, True),
        ({"request": "GET /999", "status": 404, "made": {"stand_ins": ["999"]}}, False),
    ],
)
def test_a_generated_step_is_left_out_where_an_id_was_given_again(step, is_left_out):
    session = Session(SERVICE, Tolerance())
    assert passes(("$list1", 1), ("$task1", 1), ("$task2", 1), session=session)
    assert session.leaves_out({"made": {}, **step}) == is_left_out
    assert not session.leaves_out({key: value for key, value in step.items() if key != "made"})


@pytest.mark.parametrize(
    ("authored", "answer", "names"),
    [
        ({}, {"status": 201, "output": 1}, {}),
        ({}, {"status": 404}, None),
        ({"status": 404}, {}, None),
        ({"status": 201}, {"status": 200}, None),
        (
            {"output": {"id": "$a", "at": {"$any": "datetime"}}},
            {"output": {"id": "$t1", "at": "x"}},
            {"a": "$t1"},
        ),
        (
            {"output": {"$contains": {"id": "$a"}}},
            {"output": {"$contains": {"id": "$t1", "n": 1}}},
            {"a": "$t1"},
        ),
        ({"output": {"$contains": {"n": 2}}}, {"output": {"$contains": {"id": "$t1"}}}, {}),
        ({"output": {"$contains": {"n": 2}}}, {"output": {"$contains": {"n": 3}}}, None),
        (
            {"output": [["$a", 2], ["$b", 1]]},
            {"output": {"$unordered": [["$t1", 1], ["$t2", 2]]}},
            {"a": "$t2", "b": "$t1"},
        ),
        ({"output": ["$a", "$a"]}, {"output": ["$t1", "$t2"]}, None),
        ({"output": {"$regex": "^a"}}, {"output": "b"}, None),
        ({"stdout": "Added $a\n"}, {"output": "Added $t1"}, {"a": "$t1"}),
        ({"stdout": "1 and $b"}, {"stdout": "$t1 and $t2"}, {"b": "$t2"}),
        ({"reply_headers": {"location": "/t/$a"}}, {"reply_headers": {"Location": "/t/$t1"}}, {"a": "$t1"}),
        ({"raises": "shop.Full"}, {"raises": "Full"}, {}),
    ],
)
def test_two_steps_agree_unless_both_state_something_and_differ(authored, answer, names):
    known = Agreement().of_steps(authored, answer, Known({}, {}))
    assert (known and known.authored) == names


@given(VALUES, VALUES)
def test_plain_values_agree_if_they_are_equal(one, other):
    assert bool(Agreement().of_values([(one, other)], Known({}, {}))) == passes((one, other))


@given(
    st.lists(st.sampled_from(["--tag", "-v", "--n=3", "add", "a b", "$id", "-1", "*", "--tag"]), max_size=6)
)
def test_arguments_come_together_again_with_the_same_words(arguments):
    flags = {word for word, after in zip(arguments, [*arguments[1:], "-x"], strict=False) if is_option(after)}
    layout, parts = split_arguments({"args": arguments}, lambda word, _: word == "add", flags)
    assert sorted(joined(COMMAND, layout, parts)["args"]) == sorted(arguments)


@pytest.mark.parametrize("request_line", ["GET /", "GET /a/$id/b%2Fc/?q=x%20%26y&of=$id&price=$$5"])
def test_a_request_comes_together_again(request_line):
    split = split_request({"request": request_line}, lambda word, _: word in ("", "a"))
    assert joined(SERVICE, *split) == {"request": request_line}
