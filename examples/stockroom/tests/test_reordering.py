from stockroom.reordering import boxes_to_order


def test_fr001_whole_boxes():
    assert boxes_to_order(level=10, target=100, box=25) == 4
