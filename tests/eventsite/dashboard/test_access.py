"""Every URL, as each role and signed out. A new URL fails here until it is in the table."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

ROLES = ["anyone", "viewer", "annotator", "admin"]
OPEN = {
    "anyone": """
        sign_in sign_out set_language healthz atom_feed first_admin demo_sign_in
    """,
    "viewer": """
        find_areas
        overview area_shapes place_outline event event_posts brief heat_map series story
        official_list official_series api-counts-detail
        password own_tokens revoke_own_token export_events export_event export_event_posts
        subscriptions subscribe_email subscribe_atom change_subscription remove_subscription
        subscribe_webhook test_subscription metrics
        briefing download_briefing api-briefing
        api-events api-event api-event-posts api-event-places
        api-alarms api-stories api-story api-changes api-labels
        api-areas api-area api-keyword-groups api-series api-status api-schema api-docs api
    """,
    "annotator": """
        labelling label undo_label triage comment evaluation
        merge_stories split_story mark_summary mark_link api-label api-posts api-counts
        overrule filters correct_post retrain_filter filter_progress
    """,
    "admin": """
        set_up job rejected_rows upload_posts upload_news upload_keywords upload_areas areas
        keywords keyword_group new_keyword_group stop_keyword_group add_shipped_groups
        trusted_sources
        download_keywords thresholds apply_threshold people person tokens revoke_token
        collectors add_collector change_collector feeds
        upload_counts imports undo_import upload_preview region adopt_filter roll_back_filter
    """,
}
LEAST_ROLE = {name: role for role, names in OPEN.items() for name in names.split()}
# What the role guards, where anyone signed in may read.
GUARDED_METHODS = {"api-label": ["put", "delete"], "api-posts": ["post"], "api-counts": ["post"]}
# These refuse a made-up link, whoever brings it.
SIGNED_LINKS = ("first_admin", "demo_sign_in")


def routes(patterns, prefix="/"):
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield each.name, prefix + str(each.pattern)


ROUTES = dict(routes(get_resolver().url_patterns))


def test_the_table_has_every_url():
    assert sorted(ROUTES) == sorted(LEAST_ROLE)


def is_refused(response):
    to_sign_in = response.get("Location", "").startswith("/sign-in/?next=")
    return to_sign_in or response.status_code in (401, 403)


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("number", ["real", "1" + "0" * 30])
def test_each_role_reaches_what_it_should_and_no_more(role, number, signed_in, event):
    user = None if role == "anyone" else signed_in(role).user
    client, wrong = Client(), []
    for name, route in sorted(ROUTES.items(), key=lambda item: item[0] == "sign_out"):
        path = re.sub("<int:.*?>", str(event.id) if number == "real" else number, route)
        may = ROLES.index(role) >= ROLES.index(LEAST_ROLE[name])
        for method in GUARDED_METHODS.get(name, ["get", "post"]):
            if user and "_auth_user_id" not in client.session:
                client.force_login(user)
            response = getattr(client, method)(re.sub("<.*?>", "x", path))
            is_right = name in SIGNED_LINKS or is_refused(response) != may
            if response.status_code >= 500 or not (is_right or response.status_code == 405):
                wrong.append((method, name, response.status_code))
    assert wrong == []


def test_a_form_from_another_site_is_refused(signed_in, event):
    client = Client(enforce_csrf_checks=True)
    client.force_login(signed_in("admin").user)
    response = client.post(f"/events/{event.id}/comment/", {"text": "hello"})
    assert (response.status_code, "Not saved" in response.text) == (403, True)
