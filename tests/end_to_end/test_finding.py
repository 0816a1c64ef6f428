"""Addresses, Back, search boxes and a phone's screen, in a real browser."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from playwright.sync_api import expect

from detection.pipelines.review import labels
from eventsite.jobs.runner import run_jobs
from tests.end_to_end.browser import NARROW, check_access_for_all, opening_pages
from tests.made_events import area_named
from tests.study import NOW, background, burst

LABEL_SIZES = """() => [...document.querySelectorAll('.plot text')].map(
    text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"""


@pytest.fixture
def event(transactional_db, study, admin_user):
    study.analyse(background(range(24)) + burst(20))
    for name in ("Ynys Môn", *(f"Ward {n}" for n in range(40))):
        area = area_named(name)
        area.shape = area_named("Cardiff").shape
        area.save()
    event = study.alarms()[0]
    labels.set_label(event, admin_user.id, {"verdict": "event", "size": "major"}, now=NOW)
    return event


def test_a_person_finds_their_way(event, live_server, admin_client, settings):
    settings.TILE_URL, site = "", live_server.url.replace("localhost", "127.0.0.1")
    cookies = [{"name": n, "value": c.value, "url": site} for n, c in admin_client.cookies.items()]
    with opening_pages() as new_page:
        page = new_page()
        page.context.add_cookies(cookies)
        type_a_date_and_go_back(page, site)
        clear_the_search(page, site)
        search_the_areas(page, site)
        send_the_address_of_some_posts(page, f"{site}/events/{event.id}/")
        page.set_viewport_size(NARROW)
        assert min(page.evaluate(LABEL_SIZES)) >= 11
        assert page.locator("#why").bounding_box()["y"] < page.locator("#news").bounding_box()["y"]
        page.goto(f"{site}/evaluation/")
        expect(page.get_by_text("Each threshold is being tried")).to_be_visible()
        be_the_worker()
        box = page.get_by_role("button", name="Apply").first.bounding_box()
        assert 0 < box["x"] < NARROW["width"] - box["width"]


def be_the_worker():
    """Django refuses queries on the thread that drives the browser."""
    with ThreadPoolExecutor(1) as worker:
        done = worker.submit(run_jobs)
        worker.submit(connections.close_all)
    done.result()


def type_a_date_and_go_back(page, site):
    page.goto(site)
    page.get_by_label("From").focus()
    page.keyboard.type("03032021", delay=200)
    expect(page).to_have_url(f"{site}/?since=2021-03-03")
    page.keyboard.press("ArrowUp")
    expect(page).to_have_url(f"{site}/?since=2022-03-03")
    with page.expect_event("load"):
        page.go_back()
    expect(page).to_have_url(f"{site}/")
    expect(page.get_by_label("From")).to_have_value("")


def clear_the_search(page, site):
    page.goto(f"{site}/?q=nothing")
    expect(page.locator(".event-row")).to_have_count(0)
    page.get_by_role("searchbox", name="Search").press("Escape")
    expect(page.locator(".event-row")).to_have_count(1)
    expect(page).to_have_url(f"{site}/")


def search_the_areas(page, site):
    box = page.get_by_role("combobox", name="Area")
    box.fill("mon")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["Ynys Môn"])
    box.press("Enter")
    expect(page).to_have_url(f"{site}/?area=Ynys%20M%C3%B4n")
    check_access_for_all(page)
    box.fill("")
    box.blur()
    expect(page).to_have_url(f"{site}/")

    page.goto(f"{site}/subscriptions/atom/")
    page.get_by_label("Leeds", exact=True).check()
    page.get_by_label("Find an area").fill("ward 39")
    expect(page.locator("#id_areas label:visible")).to_have_text(["Leeds", "Ward 39"])


def send_the_address_of_some_posts(page, address):
    page.goto(address)
    page.get_by_role("heading", name="All its posts").click()
    page.get_by_role("link", name="Next").click()
    expect(page).to_have_url(f"{address}?page=2#posts")
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile("Leeds"))
    expect(page.get_by_text("Page 2 of 5")).to_be_visible()
