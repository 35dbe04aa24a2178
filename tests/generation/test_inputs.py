"""What gets generated, with real goldens."""

import hashlib
from datetime import date

from goldguard.golden.generation.leaves import compact

TIERS = """
RATES = {"car": 2, "van": 3}
def execute(x):
    total = x["count"] * x["price"] + 17
    if total == 73501:
        return "jackpot"
    return total * RATES[x["kind"]] + x.get("tip", 0)
"""
ORDER = {"count": 2, "price": 30, "kind": "car"}


def test_lists_reach_their_edges_and_stay_within_32_bits(generated):
    made = generated("len(x)", [1, 2, 3])
    lists = [vector["input"] for vector in made.vectors]
    numbers = {number for items in lists for number in items}
    assert len(lists) == len({vector["id"] for vector in made.vectors}) == 200
    assert [] in lists
    assert [1, 2, 3] not in lists
    assert max(map(len, lists)) > 1000
    assert (min(numbers), max(numbers)) == (-(2**31), 2**31 - 1)
    assert all(vector["origin"] == "generated" and vector["covers"] == [] for vector in made.vectors)
    assert all(outcome == {"value": len(vector["input"])} for vector, outcome in made.cases)


def test_a_seed_gives_the_same_inputs_everywhere_and_a_further_seed_new_ones(inputs):
    first = inputs(TIERS, ORDER, jobs=1)
    both = inputs(TIERS, ORDER, jobs=3, seeds=(42, 7))
    assert both[:200] == first
    assert len(set(map(compact, both))) == 400
    # A change of the generator changes this. A change of machine or of Python must not.
    assert hashlib.sha256(compact(first).encode()).hexdigest()[:12] == "fd0210b6584a"


def test_the_golden_leads_to_its_computed_thresholds_its_tables_and_its_optional_fields(generated):
    made = generated(TIERS, ORDER)
    orders = [vector["input"] for vector in made.vectors]
    assert {"value": "jackpot"} in [outcome for _, outcome in made.cases]
    assert any(order["kind"] == "van" for order in orders)
    assert {"tip" in order for order in orders} == {True, False}
    assert made.summary()["coverage"] == {"branches": 3, "reached": 3, "missed_lines": []}
    assert made.summary()["discards"]["raised KeyError"] > 0


def test_a_branch_that_no_input_reaches_is_named(generated):
    made = generated("def execute(x):\n    if x != x:\n        return 0\n    return x\n", 5, count=20)
    assert made.summary()["coverage"] == {"branches": 3, "reached": 2, "missed_lines": [2]}


def test_dates_stay_dates_and_meet_each_other(inputs):
    source = "from datetime import date\ndef execute(x):\n    a, b = map(date.fromisoformat, x)\n"
    source += "    return (b - a).days\n"
    pairs = [list(map(date.fromisoformat, pair)) for pair in inputs(source, ["2024-01-10", "2024-03-15"])]
    assert len(pairs) == 200
    assert {0, 1, -1} <= {(end - start).days for start, end in pairs}
    assert any((day.month, day.day) == (2, 29) for pair in pairs for day in pair)


def test_the_golden_tells_a_pair_from_a_list(inputs):
    assert set(map(len, inputs("x[0] - x[1]", [5, 3], count=60))) == {2}
    assert {0, 1, 2, 3} <= set(map(len, inputs("sum(x)", [5, 3], count=60)))
    assert (
        len({len(a) for a, _ in inputs("[a * b for a, b in zip(x[0], x[1], strict=True)]", [[1, 2], [3, 4]])})
        > 3
    )


def test_an_empty_example_list_gets_items_of_several_types(inputs):
    assert {int, str, list} <= {type(item) for items in inputs("len(x)", []) for item in items}


def test_a_type_in_the_spec_is_enough(inputs):
    lists = inputs("len(x)", text="It counts words, type:list[str].", count=40)
    assert len(lists) == 40
    assert {type(item) for items in lists for item in items} == {str}


def test_a_schema_is_obeyed(inputs):
    schema = {
        "$id": "https://shop.test/order",
        "type": "object",
        "required": ["sku", "cents", "day"],
        "properties": {
            "sku": {"type": "string", "pattern": "^[A-Z]{2}-[0-9]{3}$"},
            "cents": {"type": "integer", "minimum": 1, "maximum": 2**40, "not": {"const": 2}},
            "day": {"type": "string", "format": "date"},
            "parts": {"type": "array", "items": {"$ref": "#"}, "maxItems": 2},
        },
    }
    orders = inputs("x['sku']", input_schema=schema)
    assert len(orders) == 200
    assert {1, 2**40} <= {order["cents"] for order in orders} - {2}
    assert all(
        len(order["sku"]) == 6 and date.fromisoformat(order["day"]) and order["cents"] != 2
        for order in orders
    )
    assert any(order.get("parts") for order in orders)


def test_valid_is_a_precondition_and_the_search_finds_what_it_takes(generated):
    made = generated(
        "def valid(x):\n    return x == sorted(set(x))\ndef execute(x):\n    return x\n", [1, 4, 9]
    )
    assert len(made.vectors) == 200
    assert all(vector["input"] == sorted(set(vector["input"])) for vector in made.vectors)
    assert made.discards["invalid"] > 0


def test_generate_alone_describes_the_domain(inputs):
    numbers = inputs(
        "def generate(rng):\n    return rng.randrange(10**6) * 7\ndef execute(x):\n    return x\n", count=50
    )
    assert len(numbers) == 50
    assert {number % 7 for number in numbers} == {0}


def test_a_program_fed_by_argument_gets_nothing_too_big_for_one(inputs):
    texts = inputs("len(x)", ["héllo"], real_cmd="python real.py", input_size_threshold_bytes=300)
    assert max(len(compact(text).replace("\\u00e9", "..")) for text in texts) > 100
    assert max(sum(len(word.encode()) + 3 for word in words) for words in texts) <= 300


def test_slow_inputs_are_discarded_and_steered_away_from(generated):
    looping = generated(
        "def execute(n):\n    while n != 1:\n        n = 3 * n + 1 if n % 2 else n // 2\n    return n\n", 6
    )
    assert len(looping.vectors) == 200
    assert min(vector["input"] for vector in looping.vectors) == 1
    assert looping.discards["slow"] > 0
    stuck_in_c = generated("sum(range(x * 100))", 6, timeout=1, count=50)
    assert len(stuck_in_c.vectors) == 50
    assert max(vector["input"] for vector in stuck_in_c.vectors) < 10**7


def test_a_golden_that_waits_forever_on_some_inputs_loses_only_those(generated):
    made = generated(
        "import time\ndef execute(x):\n    time.sleep(600 * (x < 0))\n    return x\n", 6, timeout=2, count=30
    )
    assert len(made.vectors) == 30
    assert min(vector["input"] for vector in made.vectors) == 0
