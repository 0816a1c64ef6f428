"""An event's count is accounted for, wherever it is shown."""

import csv
import io
import json

from detection.models import Area, Event, Match
from eventsite.events import exports
from eventsite.events.titles import what_was_counted


def test_the_list_of_posts_says_how_many_of_them_the_heading_counts(event, admin_client):
    posts = f"/events/{event.id}/posts/"
    assert "Counted in the event" not in admin_client.get(posts).text
    own = Match.objects.filter(created_at__date=event.start).values("post_id")
    Match.objects.filter(post_id__in=own[:5]).update(kept=False)
    assert "changed since this event was counted at 42" in admin_client.get(posts).text
    Event.objects.update(post_count=37)
    page = admin_client.get(posts).text
    assert "42 posts" in page
    assert "Counted in the event: 37. Dropped by the filter, and not counted: 5." in page
    assert "changed since" not in page


def test_an_event_in_several_areas_is_credited_to_them_all(event, admin_client):
    def exported(file_format):
        out = io.BytesIO()
        exports.write_events(Event.objects.filter(id=event.id), file_format, out)
        return out.getvalue().decode("utf-8-sig")

    event.scope, event.neighbour_ids = "cluster", [Area.objects.get(name="Cardiff").id]
    event.save()
    assert next(csv.DictReader(io.StringIO(exported("csv"))))["area"] == "Leeds; Cardiff"
    (record,) = json.loads(exported("json"))
    assert [area["name"] for area in record["areas"]] == ["Leeds", "Cardiff"]
    for path in (f"/events/{event.id}/brief/", f"/briefing/?since={event.start}&until={event.end}"):
        assert "Counted together: Leeds, Cardiff." in admin_client.get(path).text
    assert what_was_counted(event) == "Flood in Leeds and 1 nearby area"
