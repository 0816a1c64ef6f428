"""No list asks the database more often as it grows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from detection.models import Event
from detection.pipelines.review import labels
from tests.study import NOW, background, burst, news_on

LISTS = """
    / /?all_alarms=true /label/ /evaluation/ /counts/ /export/ /settings/keywords/ /metrics
    /api/v1/events/ /api/v1/alarms/ /api/v1/stories/ /api/v1/changes/ /api/v1/labels/
    /api/v1/areas/ /api/v1/keyword-groups/ /api/v1/status/
""".split()  # noqa: SIM905


def queries(client, path):
    client.get(path)
    with CaptureQueriesContext(connection) as made:
        assert client.get(path).status_code == 200, path
    return len(made)


def label_all_but_the_first(user):
    for event in Event.objects.events().filter(labels=None).order_by("start", "id")[1:]:
        labels.set_label(event, user.id, {"verdict": "unsure"}, now=NOW, seen_version=0)


def test_more_events_stories_and_labels_take_no_more_queries(admin_client, admin_user, study):
    study.add_news(news_on(20))
    study.analyse(background(range(40)) + burst(20) + burst(30))
    label_all_but_the_first(admin_user)
    few, events = {path: queries(admin_client, path) for path in LISTS}, Event.objects.count()
    study.add(background(range(40, 130)) + [p for n in range(45, 130, 15) for p in burst(n)])
    study.detect()
    label_all_but_the_first(admin_user)
    assert Event.objects.count() >= 3 * events
    many = {path: queries(admin_client, path) for path in LISTS}
    assert {path: (few[path], many[path]) for path in LISTS if many[path] > few[path]} == {}
