"""What every kind of sandbox owes to the code that knows none of them by name."""

from goldguard import templates
from goldguard.golden.sandbox.registry import KINDS


def test_no_two_kinds_store_the_same_field():
    fields = [field for kind in KINDS.values() for field in vars(kind())]
    assert len(set(fields)) == len(fields) >= len(KINDS)


def test_each_kind_has_its_guide():
    assert {path.stem for path in (templates.FOLDER / "fixture").iterdir()} == set(KINDS)
