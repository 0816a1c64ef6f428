import json
import logging

from django.db import OperationalError
from prometheus_client.parser import text_string_to_metric_families

from detection.models import Stage
from eventsite.monitoring.logs import JsonFormatter
from tests.clients import client_as
from tests.made_events import make_event
from tests.study import NOW


def test_the_health_check_needs_no_sign_in_but_a_database(client, db, monkeypatch, settings):
    def fail():
        raise OperationalError

    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz").content == b"ok\n"
    monkeypatch.setattr(Stage.objects, "exists", fail)
    assert client.get("/healthz").status_code == 503


def test_metrics_need_a_token_and_show_a_stall(client, db):
    assert client.get("/metrics").status_code == 401
    make_event()
    Stage.objects.create(name="detection", succeeded_at=NOW, error="It broke")
    text = client_as("prometheus").get("/metrics", headers={"Accept": "text/plain"}).text
    samples = {
        (sample.name.removeprefix("eventsite_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["stage_success_timestamp_seconds", "detection"] == 1640995200
    assert samples["stage_failing", "detection"] == samples["troubles",] == 1
    assert (samples["events", "event"], samples["events", "withdrawn"]) == (1, 0)
    assert samples["request_seconds_count", "GET", "/metrics", "401"] >= 1


def test_a_request_is_one_line_of_json_without_its_secret(client, db, caplog):
    with caplog.at_level(logging.INFO):
        client.get("/atom/hush/?q=hush")
    (line,) = map(JsonFormatter().format, caplog.records)
    assert "hush" not in line
    expected = {"level": "info", "method": "GET", "route": "/atom/<key>/", "status": 404}
    assert json.loads(line).items() >= expected.items()
