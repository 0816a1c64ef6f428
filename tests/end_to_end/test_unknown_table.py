import csv

from playwright.sync_api import expect

from tests.end_to_end.browser import PASSWORD, check_access_for_all, opening_pages
from tests.study import background, burst

NAMES = {"created_at": "Logged", "text": "What was said", "author": "Who", "lon": "E", "lat": "N"}


def test_a_table_with_unknown_columns_goes_from_upload_to_events(installation, tmp_path):
    with (tmp_path / "diary.csv").open("w", newline="") as file:
        rows = background(range(21)) + burst(20, 40, "fever, so tired")
        csv.writer(file).writerows([NAMES.values(), *([row[n] for n in NAMES] for row in rows)])
    with opening_pages() as new_page, installation.serving() as server:
        page = new_page()
        page.goto(server.link)
        page.get_by_label("Username").fill("boss")
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Create and sign in").click()
        page.get_by_role("link", name="Set up eventsite").click()
        page.get_by_role("link", name="Upload posts").last.click()
        page.get_by_label("File:").set_input_files(file.name)
        page.get_by_role("button", name="Upload").click()

        expect(page.get_by_label("What was said")).to_have_value("text")
        page.get_by_label("Who", exact=True).select_option("author")
        expect(page.locator("#first-rows")).to_contain_text(rows[0]["author"])
        page.get_by_label("E", exact=True).select_option("lon")
        expect(page.get_by_text("only one of lon and lat").first).to_be_visible()
        expect(page.get_by_role("button", name="Import")).to_be_disabled()
        page.get_by_label("N", exact=True).select_option("lat")
        expect(page.locator("#first-rows")).to_contain_text(f"lat {rows[0]['lat']:.2f}")
        check_access_for_all(page)
        page.screenshot(path=tmp_path / "preview.png", full_page=True)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("heading", name="Done")).to_be_visible(timeout=60_000)
        page.get_by_role("link", name="See the events").click()
        expect(page.locator(".event-row").first).to_contain_text("Leeds")
