import polars as pl
import pytest

from detection.core.geo import subject
from detection.core.geo.geotag import Geotagger
from detection.core.geo.scene import named_from_afar
from detection.core.geo.scope import look_up
from detection.sources.gazetteer import world


@pytest.mark.parametrize(
    ("texts", "scene", "naming"),
    [
        pytest.param(["in Kabul"] * 3, "Kabul", 3, id="a town abroad"),
        pytest.param(["in Kabul", "in Herat", "Afghanistan"], "Afghanistan", 3, id="one country"),
        pytest.param(["in Cornwall", "in Kabul"] * 2, "Cornwall, England", 2, id="a county"),
        pytest.param(["in Paisley"] * 3, "Paisley, Scotland", 0, id="close by"),
        pytest.param(["in Wales", "in Belfast"], "United Kingdom", 0, id="their own country"),
    ],
)
def test_how_many_of_twenty_posts_from_glasgow_name_a_scene_from_afar(texts, scene, naming):
    where = {"lon": -4.25, "lat": 55.86, "precision": "point", "placed_by": "gps"}
    posts = pl.DataFrame({"text": texts + ["rain"] * (20 - len(texts))} | where)
    geotagger = Geotagger(world())
    sent = subject.senders(posts, geotagger)
    assert named_from_afar(look_up(scene, world()), sent, geotagger) == naming
