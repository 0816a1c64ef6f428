"""Schemathesis against the whole API. FUZZ_EXAMPLES sets how long it tries each operation."""

import os

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from detection.models import OfficialSeries
from detection.pipelines.live import setup
from eventsite.accounts.roles import Role
from tests.clients import client_as
from tests.made_events import make_event
from tests.study import NOW

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 12))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


@pytest.fixture
def application(settings):
    """The site, left to share the test's transaction as Django's test client does."""
    settings.API_REQUESTS_A_MINUTE = 1_000_000
    site = get_wsgi_application()

    def application(environ, start_response):
        for signal in (request_started, request_finished):
            signal.disconnect(close_old_connections)
        return site(environ, start_response)

    yield application
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_gives_a_server_error_or_breaks_the_schema(application, event):
    admin = client_as("boss", Role.ADMIN)
    document = admin.get("/api/v1/schema/?format=json").json()
    validate_schema(document)
    assert not GENERATOR_STATS  # Its warnings and errors.
    setup.add("ours", "api", now=NOW, languages=["en"])
    topic = make_event(None, "Everywhere")
    admin.put(f"/api/v1/events/{event.id}/label/", {"verdict": "event"}, "application/json")
    schema = schemathesis.openapi.from_dict(document)
    schema.app = application
    # The token is added afterwards, so a request that was made without one is not invalid.
    schema.config.generation.update(with_security_parameters=False)
    stored = {
        "events": [event.id, topic.id],
        "areas": [event.area_id, topic.area_id],
        "counts": [OfficialSeries.objects.create(name="calls", days=7).id],
        "stories": [topic.in_story.story_id],
    }
    headers = {"Authorization": admin.defaults["HTTP_AUTHORIZATION"]}
    operations = [found.ok() for found in schema.get_all_operations()]
    answered = {o.label for o in operations if _is_ever_answered(o, stored, headers)}
    assert answered >= {o.label for o in operations if o.method.upper() == "GET"}


def _is_ever_answered(operation, stored, headers):
    """Send requests that break the schema and others that fit it, many about stored rows."""
    statuses = set()

    @settings(
        max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode), st.data())
    def send(case, data):
        if case.meta.generation.mode.is_positive and not data.draw(st.booleans()):
            if "{id}" in operation.path:
                ids = stored[operation.path.split("/")[3]]
                case.path_parameters = {"id": data.draw(st.sampled_from(ids))}
            if "series" in operation.path:
                case.query = (case.query or {}) | {"keyword_group": "flood"}
        statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    send()
    return 200 in statuses
