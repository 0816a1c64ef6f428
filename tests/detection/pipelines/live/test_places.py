"""A collector's places: shared names, and following the region."""

import polars as pl
import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models.source import Source
from detection.pipelines.live.scope import places_of
from detection.pipelines.places import region
from tests.study import NOW

TYNE = "Newcastle upon Tyne, England, United Kingdom"
AUSTRALIA = "Newcastle, New South Wales, Australia"
LEEDS = "Leeds, England, United Kingdom"
pytestmark = pytest.mark.django_db


def current():
    return Source.objects.current().get()


def holds(text):
    return places_of(current()).holds(pl.DataFrame({"text": [text]}))[0]


def test_the_command_refuses_a_shared_name_unless_the_region_settles_it(capsys):
    with pytest.raises(UserError, match=f'several places; give one of "{AUSTRALIA}".*"{TYNE}"'):
        call_command("collectors", "add", "api", "--places", "Newcastle")
    region.follow("Newcastle upon Tyne")
    call_command("collectors", "add", "api", "--places", "Newcastle;leeds")
    assert f"Places: {LEEDS}; {TYNE}" in capsys.readouterr().out


def test_a_country_is_not_taken_for_its_better_known_namesake():
    call_command("collectors", "add", "api", "--places", "Georgia")
    assert (holds("Floods in Tbilisi"), holds("Floods in Atlanta")) == (True, False)


def test_the_page_asks_and_offers_the_regions_first(admin_client):
    region.follow("Newcastle upon Tyne")
    page = "/settings/collectors/add/?kind=api"
    form = {"name": "ours", "places": "Newcastle\nLeeds", "disk_cap_mb": 5}
    asked = admin_client.post(page, form)
    [question] = asked.context["form"].questions
    assert f'value="{TYNE}" checked' in asked.text
    assert (AUSTRALIA in asked.text, Source.objects.exists()) == (True, False)
    listed = admin_client.post(page, form | {question.key: AUSTRALIA}, follow=True)
    assert current().places == [LEEDS, AUSTRALIA]
    assert AUSTRALIA in listed.text


def test_a_short_name_from_an_earlier_release_is_shown_in_full_and_keeps_its_source(admin_client):
    old = Source.objects.create(name="ours", kind="api", places=["Newcastle"], configured_at=NOW)
    assert AUSTRALIA in admin_client.get("/settings/collectors/").text
    call_command("collectors", "pause", "ours")
    call_command("collectors", "change", "ours", "--places", AUSTRALIA)
    assert current().id == old.id


def test_a_collector_follows_the_region_as_it_changes(admin_client):
    with pytest.raises(UserError, match="the region has no places"):
        call_command("collectors", "add", "api", "--region")
    call_command("region", "Newcastle upon Tyne")
    form = {"name": "ours", "follows_region": "on", "disk_cap_mb": 5}
    admin_client.post("/settings/collectors/add/?kind=api", form)
    first = current()
    assert (holds("Floods in Newcastle"), holds("Floods in Leeds")) == (True, False)

    admin_client.post("/settings/region/", {"add": "Leeds", "keywords": "#lufc"})
    assert (holds("Floods in Leeds"), holds("Soaked at the match #lufc")) == (True, True)
    assert current().id != first.id
    with pytest.raises(UserError, match="the collector ours follows the region"):
        call_command("region", clear=True)
    assert list(region.snapshot()) == [TYNE, LEEDS]
