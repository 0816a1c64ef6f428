import json
import re
from itertools import combinations

import pytest
import shapely
from playwright.sync_api import expect

from tests.end_to_end.browser import (
    NARROW,
    PASSWORD,
    WIDE,
    check_access_for_all,
    opening_pages,
    sign_in,
)
from tests.study import CARDIFF, background, burst, posts_on, write_posts

MARKUP = "<img src=x onerror=alert(1)>"
ARABIC = "غرق الشارع كله بعد انهيار ضفة القناة flooded"


@pytest.fixture
def new_page():
    with opening_pages() as new_page:
        yield new_page


def test_a_team_from_an_empty_installation_to_agreed_labels(installation, files, new_page):
    terse = "flooded, canal bank"  # Too short to start a topic, so each flood is one event.
    rows = background(range(30)) + burst(20, 40, terse) + burst(26, 30, terse, where=CARDIFF)
    write_posts(
        files["posts"], rows + posts_on(20, 1, ARABIC) + posts_on(20, 1, "flooded " + MARKUP)
    )
    admin, annotator = new_page(), new_page()
    with installation.serving() as server:
        set_up(admin, server.link, files)
        sign_in(annotator, server.site, "duty")
        filter_the_overview(annotator)
        read_and_triage_an_event(annotator)
        label_by_keyboard(annotator, admin, server.site)


def set_up(page, link, files):
    page.goto(link)
    page.get_by_label("Username").fill("boss")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create and sign in").click()
    page.get_by_role("link", name="Set up eventsite").click()

    page.get_by_role("link", name="Keyword groups").first.click()
    page.get_by_role("link", name="New group").click()
    page.get_by_label("Name").fill("<b>flood</b>")
    page.get_by_label("Event type").fill("weather")
    page.get_by_label("Words and phrases").fill("flooded")
    page.get_by_role("button", name="Save and watch").click()
    expect(page.get_by_role("heading", name="Done")).to_be_visible()
    for kind in ("news", "posts"):
        page.get_by_role("link", name="Set-up").click()
        page.get_by_role("link", name=f"Upload {kind}").last.click()
        page.get_by_label("File:").set_input_files(files[kind])
        page.get_by_role("button", name="Upload").click()
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("heading", name="Done")).to_be_visible()
    expect(page.get_by_role("link", name="See the events (2)")).to_be_visible()

    page.get_by_role("link", name="People").click()
    page.get_by_label("Username").fill("duty")
    page.get_by_label("Role").select_option("Annotator")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("duty can now sign in.")).to_be_visible()


def filter_the_overview(page):
    def shows(count, *badges):
        expect(page.get_by_role("heading", level=1)).to_contain_text(count)
        expect(page.locator("#map[data-ready] .badge b")).to_have_text(list(badges))

    expect(page.locator("#map[data-ready] .badge")).to_have_count(2)
    page.get_by_role("combobox", name="Area").select_option("Cardiff")
    shows("1 event", "Cardiff")
    assert page.url.endswith("/?area=Cardiff")
    page.go_back()
    expect(page.locator("#map[data-ready] .badge")).to_have_count(2)
    expect(page.get_by_role("combobox", name="Area")).to_have_value("")

    page.get_by_label("Show one day").focus()
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="Nothing unusual")).to_be_visible()
    assert page.url.endswith("/?since=2021-03-29&until=2021-03-29")
    strip = page.locator("#timeline").bounding_box()
    page.mouse.move(strip["x"] + strip["width"] * 18.5 / 30, strip["y"] + 9)
    page.mouse.down()
    page.mouse.move(strip["x"] + strip["width"] * 21.5 / 30, strip["y"] + 9)
    page.mouse.up()
    shows("1 event", "Leeds")
    expect(page.get_by_label("From")).to_have_value("2021-03-19")

    page.locator(".event-row").hover()
    expect(page.locator(".badge.lit")).to_have_count(1)
    page.get_by_title("Leeds: 1").press("Enter")
    page.locator(".popup").get_by_text("<b>flood</b> in Leeds").click()


def read_and_triage_an_event(page):
    expect(page.get_by_role("link", name="Canal bank collapses")).to_be_visible()
    page.get_by_role("heading", name="All its posts").click()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2 of 5")).to_be_visible()
    for words, text, direction in (("onerror", MARKUP, "ltr"), ("القناة", ARABIC, "rtl")):
        page.get_by_label("Search").fill(words)
        found = page.locator("#post-list li > p")
        expect(found).to_have_count(1)
        expect(found).to_contain_text(text)
        expect(found).to_have_css("direction", direction)
    page.get_by_role("combobox", name="State").select_option("Escalated")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("set the state: Escalated")).to_be_visible()
    page.get_by_role("link", name="One-page brief").click()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1


def label_by_keyboard(first, second, site):
    def press(page, keys, then):
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_text(then)).to_be_visible()

    for page in (first, second):
        page.goto(f"{site}/label/")
    press(first, "3", "Waiting: 1. You have labelled: 1.")
    press(first, "z", "Waiting: 2. You have labelled: 0.")
    press(first, ["f", "e", *"Lock 3", "Enter", "1"], "An event (major)")
    press(first, "5", "Nothing is waiting for your label")

    press(second, "d", "1 other label is hidden until yours is in.")
    second.go_back()
    press(second, "2", "An event (minor)")
    second.get_by_role("status").get_by_role("link").click()
    expect(second.get_by_text("Lock 3", exact=True)).to_be_visible()
    second.goto(f"{site}/label/")
    press(second, "3", "Nothing is waiting for your label")
    second.get_by_role("link", name="Evaluation").click()
    expect(second.get_by_role("row", name="boss · duty 2 100% 1.00")).to_be_visible()
    check_access_for_all(second)


def check_the_overview_on_a_phone(page):
    def boxes(selector):
        found = (each.bounding_box() for each in page.locator(selector).all())
        return [
            shapely.box(b["x"], b["y"], b["x"] + b["width"], b["y"] + b["height"]) for b in found
        ]

    page.set_viewport_size(NARROW)
    page.reload()
    expect(page.locator(".event-row .summary").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#map[data-ready] .badge").first).to_be_visible()
    assert not any(a.intersects(b) for a, b in combinations(boxes(".badge"), 2))
    page.locator(".badge").first.click()
    expect(page.locator(".popup li").first).to_be_visible()
    expect(page.get_by_title("Zoom in")).to_be_hidden()
    page.set_viewport_size(WIDE)


def test_the_demo_is_marked_kept_apart_and_open_to_all(installation, new_page):
    page = new_page()
    with installation.serving("demo") as server:
        page.goto(server.link)
        expect(page.get_by_text("Simulated data.")).to_be_visible()
        expect(page.locator("#map[data-ready] .badge").first).to_be_visible()
        check_the_overview_on_a_phone(page)
        page.goto(f"{server.site}/?keyword_group=asthma")
        asthma = page.locator(".event-row h3 a", has_text=re.compile("Asthma.* in London"))
        alarm = asthma.first.get_attribute("href")
        page.goto(f"{server.site}/?kind=topic")
        topic = page.locator(".event-row h3 a").first.get_attribute("href")
        page.goto(f"{server.site}/settings/")
        linked = page.locator("nav a, .menu a").evaluate_all("links => links.map(a => a.pathname)")
        more = (f"{alarm}brief/", "/counts/series/", "/settings/keywords/1/", "/stories/1/")
        for path in dict.fromkeys((alarm, topic, *linked, *more)):
            assert page.goto(server.site + path).ok
            check_access_for_all(page)

        page.goto(server.site)
        page.locator("#languages summary").click()
        page.get_by_role("button", name="العربية").click()
        expect(page.get_by_role("link", name="الأحداث")).to_be_visible()
        expect(page.locator("#queue")).to_have_css("direction", "rtl")
        for path in ("/", alarm):
            page.goto(server.site + path)
            check_access_for_all(page)
    assert json.loads(installation.run("export_events")) == []
    simulated = json.loads(installation.run("export_events", EVENTSITE_DEMO="1"))
    assert {event["simulated"] for event in simulated} == {True}
