"""Events made by hand, for tests of what is done with them."""

from detection.models import Area, AreaSet, Event, EventType, KeywordGroup
from summaries.models import Story, StoryEvent
from tests.study import NOW


def area_named(name):
    if name == "Everywhere":
        return Area.objects.everywhere()
    area_set = AreaSet.objects.last() or AreaSet.objects.create(created_at=NOW, settings={})
    return Area.objects.get_or_create(area_set=area_set, name=name)[0]


def group_named(name):
    weather = EventType.objects.get_or_create(name="weather")[0]
    return KeywordGroup.objects.get_or_create(name=name, event_type=weather, aliases=[name])[0]


def make_event(group="flood", area="Leeds", *, beside=None, day=None, **fields):
    """Return an event of today, in a story of its own or in that of the event `beside`."""
    day = day or NOW.date()
    usual = {"standing": "event", "severity": 10, "post_count": 42, "expected_count": 2}
    event = Event.objects.create(
        kind="alarm" if group else "topic",
        group=group and group_named(group),
        area=area_named(area),
        start=day,
        end=day,
        risen_days=[day],
        post_digest=0,
        created_at=NOW,
        updated_at=NOW,
        **usual | {"settings": {"name": "best"}} | fields,
    )
    story = beside.in_story.story if beside else Story.objects.create(title=str(event))
    StoryEvent.objects.create(event=event, story=story)
    return event
