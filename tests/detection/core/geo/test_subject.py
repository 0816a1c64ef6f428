import polars as pl
import pytest

from detection.core.geo import subject
from detection.core.geo.geotag import Geotagger
from detection.sources.gazetteer import world


@pytest.mark.parametrize(
    ("texts", "about"),
    [
        pytest.param(["in Kabul"] * 3, "Kabul", id="a town abroad"),
        pytest.param(["in Kabul", "in Herat", "Afghanistan"], "Afghanistan", id="one country"),
        pytest.param(["in Cornwall"] * 3, "Cornwall", id="a county"),
        pytest.param(["in Kabul"] * 2, None, id="too few"),
        pytest.param(["in Paisley", "in Glasgow", "UK"] * 3, None, id="close by or all round"),
        pytest.param(["in Wales", "in England", "in Belfast"], None, id="their own country"),
    ],
)
def test_what_twenty_posts_from_glasgow_are_about(texts, about):
    where = {"lon": -4.25, "lat": 55.86, "precision": "point", "placed_by": "gps"}
    posts = pl.DataFrame({"text": texts + ["rain"] * (20 - len(texts))} | where)
    geotagger = Geotagger(world())
    found = subject.elsewhere(subject.senders(posts, geotagger), geotagger)
    assert (found and world().places["name"][found.place_id]) == about
