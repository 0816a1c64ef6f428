"""What holds for every form. One that is added later fails here if it stands outside."""

import re
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest
from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import resolve

from detection.models import Action, KeywordGroup, Source
from detection.pipelines.live import setup
from eventsite.dashboard.submitting.edits import EditForm
from eventsite.models import Job, Submission, Subscription, Token
from tests.eventsite.dashboard.test_access import ROUTES
from tests.pages import form_on, forms_on
from tests.study import KEYWORDS, NOW

ROOT = Path(__file__).parents[3]
PAGES = {
    name: re.sub("<.*?>", "1", route) for name, route in ROUTES.items() if "/api/" not in route
}
# Forms that change nothing stored, and so can overwrite nobody: they add, act or only choose.
NOT_EDITS = """
    CommentForm AnswerForm FirstAdminForm OwnTokenForm TokenForm SourceForm DensityForm ReadingForm
    UploadForm TableForm PostsForm NewsForm KeywordFileForm CountsForm AreaFileForm PeriodForm
    EncodingForm DayRangeForm
"""


def browser(user):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    return client


def referred_by(path):
    return {"Referer": f"http://testserver{path}"}


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_every_form_in_a_template_is_one_that_the_scripts_and_middleware_know():
    templates = {path: path.read_text() for path in (ROOT / "templates").rglob("*.html")}
    posted = [
        (path.name, form)
        for path, text in templates.items()
        for form in re.findall("<form.*?</form>", text, re.DOTALL)
        if re.search("""method=.?post|hx-post""", form, re.IGNORECASE)
    ]
    assert len(posted) > 30
    has_token = re.compile(r"csrf_token|filters/which\.html|stories/marking\.html")
    assert [
        n for n, form in posted if 'method="post"' not in form or not has_token.search(form)
    ] == []
    assert [name for name, path in PAGES.items() if hasattr(resolve(path).func, "csrf_exempt")] == [
        "metrics"
    ]


def test_every_form_class_guards_against_stale_edits_or_is_known_to_edit_nothing():
    import_module(settings.ROOT_URLCONF)
    ours = [each for each in descendants(forms.BaseForm) if each.__module__.startswith("eventsite")]
    unguarded = {each.__name__ for each in ours if not issubclass(each, EditForm)}
    assert {name for name in unguarded if name.endswith("Form")} == set(NOT_EDITS.split())


def test_no_address_is_a_dead_end_after_signing_in(admin_client, client):
    for name, path in PAGES.items():
        assert admin_client.get(path).status_code != 405, name
        if getattr(resolve(path).func, "login_required", True):
            sent = client.post(path, headers=referred_by("/counts/?area=Leeds"))
            assert sent.url == "/sign-in/?next=%2Fcounts%2F%3Farea%3DLeeds", name
    assert admin_client.get("/events/7/label/undo/").url == "/events/7/label/"
    assert admin_client.get("/events/7/label/").url == "/events/7/"


def test_a_page_from_before_a_sign_in_or_without_cookies_leads_back(admin_user):
    client, page = browser(admin_user), referred_by("/tokens/")
    form = form_on(client.get("/tokens/"), "/tokens/") | {"name": "mirror"}
    client.cookies[settings.CSRF_COOKIE_NAME] = "n" * 32
    assert "page was out of date" in client.post("/tokens/", form, headers=page, follow=True).text
    client.cookies.clear()
    assert client.post("/tokens/", form, headers=page).url == "/sign-in/?next=%2Ftokens%2F"
    elsewhere = {"Referer": "http://example.org/tokens/"}
    assert client.post("/tokens/", form, headers=elsewhere).status_code == 403
    assert not Token.objects.exists()


def test_a_form_about_something_that_is_gone_leads_back(admin_client):
    page = referred_by("/subscriptions/")
    back = admin_client.post("/subscriptions/9999/remove/", headers=page, follow=True)
    assert (back.status_code, "nothing was saved" in back.text) == (200, True)


def test_a_repeat_stores_nothing_and_gets_the_first_answer(admin_user, event):
    client, here = browser(admin_user), f"/events/{event.id}/"
    for page, address, typed, rows in (
        (here, f"{here}comment/", {"text": "Rang the council"}, Action.objects),
        ("/label/", f"{here}label/", {"choice": "unsure:"}, Action.objects.filter(kind="label")),
        ("/subscriptions/atom/", None, {}, Subscription.objects),
        ("/tokens/", None, {"name": "mirror"}, Token.objects),
    ):
        form = form_on(client.get(page), address or page) | typed
        first, second = (client.post(address or page, form) for _ in "ab")
        assert (rows.count(), first.status_code < 400) == (1, True), page
        assert (first.content, first.get("Location")) == (second.content, second.get("Location"))
    token = first.context["issued"].encode()
    assert not any(token in bytes(each.answer) for each in Submission.objects.all())
    client.post("/tokens/", form_on(first, "/tokens/") | {"name": "mirror"})
    assert Token.objects.count() == 2  # From a new page, the same words are meant again.


def test_an_upload_is_a_repeat_only_if_its_content_is(admin_user):
    client, here = browser(admin_user), "/settings/keywords/upload/"
    form = form_on(client.get(here), here)
    for text in (KEYWORDS, KEYWORDS, KEYWORDS.replace("flood", "storm")):
        client.post(here, form | {"upload": SimpleUploadedFile("groups.csv", text.encode())})
    stored = [b"".join(job.attached("upload")).decode() for job in Job.objects.order_by("id")]
    assert stored == [KEYWORDS, KEYWORDS.replace("flood", "storm")]


def test_an_old_page_can_repeat_an_action_after_another(admin_user):
    setup.add("ours", "api", now=NOW, languages=["en"])
    client, here = browser(admin_user), "/settings/collectors/"
    form = form_on(client.get(here), here)
    for action in ("pause", "resume", "pause"):
        client.post(here, form | {"action": action})
    assert not Source.objects.current().get().is_enabled


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_a_new_password_leaves_both_requests_signed_in(admin_user):
    """The first request ends the session that the second one brings."""
    clients = browser(admin_user), Client(enforce_csrf_checks=True)
    new = dict.fromkeys(("new_password1", "new_password2"), "a long phrase 7")
    form = form_on(clients[0].get("/password/"), "/password/") | new | {"old_password": "password"}
    clients[1].cookies.load({name: each.value for name, each in clients[0].cookies.items()})

    def send(client):
        try:
            return client.post("/password/", form, follow=True).text
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert ["password is changed" in page for page in pool.map(send, clients)] == [True, True]


def test_each_edit_from_a_stale_page_is_merged_with_the_one_before_it(admin_user, study):
    study.watch()
    client, other = browser(admin_user), User.objects.create(username="duty")
    source = setup.add("ours", "api", now=NOW, languages=["en"])
    feed = Subscription.objects.create(user=admin_user, channel="atom")
    for here, theirs, mine in (
        (f"/settings/people/{other.id}/", {"role": "2"}, {"email": "duty@example.org"}),
        (f"/settings/collectors/{source.id}/", {"keywords": "flood"}, {"disk_cap_mb": "77"}),
        (f"/subscriptions/{feed.id}/", {"groups": ["flood"]}, {"min_severity": "8.0"}),
        (
            f"/settings/keywords/{KeywordGroup.objects.get().id}/",
            {"event_type": "water"},
            {"aliases": "spate"},
        ),
        ("/settings/thresholds/", *({"false_events_per_month": n} for n in ("2.0", "3.0"))),
    ):
        opened = form_on(client.get(here), here)
        assert client.post(here, opened | theirs).status_code == 302, here
        refused = client.post(here, opened | mine)
        assert (refused.status_code, "Saved meanwhile" in refused.text) == (409, True), here
        merged = form_on(refused, here)
        assert merged == merged | theirs | mine, here
        assert client.post(here, merged).status_code == 302, here


def test_only_an_accepted_form_has_its_draft_dropped(admin_user):
    client, draft = browser(admin_user), {"draft": "0123456789abcdef"}

    def is_dropped(page, **typed):
        form = forms_on(client.get(page))[-1][1]
        return "saved_0123456789abcdef" in client.post(page, form | draft | typed).cookies

    assert not is_dropped("/tokens/", name="")
    assert not is_dropped("/settings/collectors/", name="none such")  # It redirects to its error.
    assert is_dropped("/tokens/", name="mirror")


def test_each_person_has_a_key_of_their_own_which_no_cache_keeps(signed_in, client):
    pages = [signed_in("viewer", name).get("/password/") for name in "ab"]
    assert len({page.context["draft_key"] for page in pages}) == 2
    assert "draft-key" not in client.get("/sign-in/").text
    assert signed_in("viewer").get("/subscriptions/")["Cache-Control"] == "no-store"
