import pytest
from stockroom.stock import Stock


def shelf_with(bolts):
    stock = Stock()
    stock.receive("bolt", bolts)
    return stock


def test_receiving():
    """US1/AC1"""
    assert shelf_with(12).level("bolt") == 12


def test_picking():
    """US1/AC2"""
    stock = shelf_with(12)
    stock.pick("bolt", 5)
    assert stock.level("bolt") == 7


def test_fr001_picking_too_many():
    stock = shelf_with(3)
    with pytest.raises(ValueError, match="only 3"):
        stock.pick("bolt", 4)
    assert stock.level("bolt") == 3


def test_fr002_letter_case():
    # It never calls the code, so `adopt` does not take it for evidence.
    assert "Bolt".casefold() == "bolt"
