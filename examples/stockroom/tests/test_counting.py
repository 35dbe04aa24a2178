from stockroom.stock import Stock


def test_count_corrects_the_record_and_reports_the_shortage():
    stock = Stock()
    stock.receive("bolt", 12)
    assert (stock.count("bolt", 10), stock.level("bolt")) == (2, 10)
