import json
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def page():
    """A page that fails the test on any console error or request to another host."""
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium or Chrome on PATH")
    trouble = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1") or trouble.append(r.url))
        yield page
    assert trouble == []


def test_from_the_printed_link_to_a_labelled_event(installation, files, page):
    files["keywords"].write_text("type,group,alias\nweather,<b>flood</b>,flooded\n")
    installation.run(
        "analyse", files["posts"], "--keywords", files["keywords"], "--news", files["news"]
    )
    with installation.serving() as server:
        page.goto(server.link)
        page.get_by_label("Username").fill("analyst")
        for field in page.locator("[type=password]").all():
            field.fill("a long phrase 7")
        page.get_by_role("button", name="Create and sign in").click()
        expect(page.get_by_role("heading", name="2 events")).to_be_visible()

        page.get_by_role("combobox", name="Area").select_option("Leeds")
        page.get_by_label("From").fill("2021-03-21")
        page.get_by_role("button", name="Show").click()
        expect(page.get_by_role("heading", name="1 event")).to_be_visible()

        page.get_by_title("Leeds: 1").click()
        page.locator(".popup").get_by_text("<b>flood</b> in Leeds").click()
        expect(page.get_by_role("link", name="Canal bank collapses")).to_be_visible()
        page.get_by_role("button", name="An event", exact=True).click()
        expect(page.get_by_text("Your label: an event")).to_be_visible()

        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Username").fill("analyst")
        page.get_by_label("Password").fill("a long phrase 7")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", name="2 events")).to_be_visible()


def test_the_demo_is_a_populated_map_marked_and_kept_apart(installation, page):
    with installation.serving("demo") as server:
        page.goto(server.link)
        expect(page.get_by_text("Simulated data.")).to_be_visible()
        expect(page.locator("#map[data-ready] .badge")).to_have_count(20)
        expect(page.get_by_role("link", name="Asthma in London").first).to_be_visible()
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert json.loads(installation.run("export_events")) == []
    simulated = json.loads(installation.run("export_events", EVENTSITE_DEMO="1"))
    assert {event["simulated"] for event in simulated} == {True}
