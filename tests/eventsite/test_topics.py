import csv
import io
from math import log2

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.template import Context, Template

from detection.core.errors import UserError
from detection.core.method import Method
from detection.models import Event, Label
from detection.pipelines.filters import classifiers
from detection.pipelines.places import region
from detection.pipelines.topics.updating import detect_topics
from eventsite.dashboard.views.event import report_of
from eventsite.lab.topics import scores
from summaries.pipelines.topic_summaries import summarise_topics
from tests.study import NOW, day
from tests.topic_posts import CRASH, FIRE, WORDS, LunchFilter, quiet_days, texts, topic_posts


@pytest.fixture(autouse=True)
def known_filter(monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())


@pytest.fixture
def printed(capfd):
    def printed(*arguments):
        call_command(*map(str, arguments))
        return list(csv.DictReader(io.StringIO(capfd.readouterr().out)))

    return printed


def test_cluster_prints_a_row_for_each_row(write, printed):
    file = write("\n".join(["text", *texts(FIRE, 8), '""', *texts(CRASH, 8)]))
    assert [row["topic"] for row in printed("cluster", file.path)] == ["1"] * 8 + [""] + ["2"] * 8
    assert printed("cluster", write("text\n").path) == []


def test_the_page_tells_how_a_topic_developed(study):
    later = topic_posts(5, f"{FIRE} <arson> suspected", 20, hour=15)
    study.add_news(
        "published_at,title,url\n"
        f"{day(5)}T16:00:00Z,Warehouse fire: crews evacuate as smoke spreads,https://example.org/1\n"
    )
    study.finds_topics = True
    study.analyse(quiet_days(range(5)) + topic_posts(5, FIRE, 30) + later)
    event = Event.objects.events().get(kind="topic")
    first, second = event.timeline.frames
    assert (first["posts"], second["posts"], second["start"]) == (
        30,
        20,
        f"{day(5)}T15:00:00+00:00",
    )
    assert {word for word, _ in second["terms"][:2]} == {"arson", "suspected"}
    tags = "{% topic_hours event %}{% topic_timeline report %}{% topic_features event %}"
    context = Context({"event": event, "report": report_of(event.id)})
    page = Template("{% load topics %}" + tags).render(context)
    timeline = page[page.index('id="timeline"') :].split("</section>")[0]
    assert timeline.index("&lt;arson&gt;") < timeline.index("Warehouse fire: crews")
    assert "It ranked first among topics in 2 hours." in page
    assert "<td>In one town or city</td><td>100%</td>" in page


def test_a_timeline_on_a_day_with_no_midnight(study, settings):
    settings.TIME_ZONE = "Asia/Beirut"  # Its clocks went from 00:00 to 01:00 on 28 March 2021.
    hours = range(-2, 140, 12)
    fire = [row for hour in hours for row in topic_posts(27, FIRE, 12, hour=hour)]
    study.add(quiet_days(range(20)) + fire)
    detect_topics(Method(), now=NOW)
    summarise_topics(Method())
    frames = Event.objects.get(kind="topic").timeline.frames
    assert (frames[0]["start"], frames[0]["posts"]) == ("2021-03-28T00:00:00+02:00", 24)


def test_a_topic_finds_an_event_once_and_only_with_most_of_its_posts():
    ranking = [["a", "a", None], ["a"], ["b", None], ["b", "b", "a"]]
    gains = scores.gains_of(ranking, {"a": 1, "b": 3, "c": 2})
    assert gains == [1, 0, 0, 3]
    assert scores.precision(gains, 5) == 0.4
    assert scores.ndcg(gains, [1, 3, 2], 5) == pytest.approx(
        (1 + 3 / log2(5)) / (3.5 + 2 / log2(3))
    )


def at_one(rows, ranking="eventsite"):
    row = next(row for row in rows if (row["ranking"], row["k"]) == (ranking, "1"))
    return float(row["precision"]), float(row["ndcg"])


def test_evaluation_on_a_constructed_stream(write, printed):
    lines = [
        f"{day(n)}T10:00:00Z,{text},{n}"
        for n, t in ((0, FIRE), (90, CRASH))
        for text in texts(t, 12)
    ]
    events = write("\n".join(["created_at,text,truth", *lines]))
    chatter = write("\n".join(["text", *texts("", 4)]), "chatter.csv")
    rows = printed("evaluate_topics", events.path, "--chatter", chatter.path)
    assert at_one(rows) == at_one(rows, "perfect") == (1, 1)
    assert {row["hours"] for row in rows} == {"2"}
    with pytest.raises(UserError, match="no created_at column"):
        printed("evaluate_topics", chatter.path)


def test_evaluation_on_the_teams_labels(study, printed, monkeypatch):
    monkeypatch.setattr("eventsite.storage.database.prepare", lambda: None)
    study.finds_topics = True
    study.analyse(quiet_days(range(5)) + topic_posts(5, FIRE, 30) + topic_posts(5, CRASH, 15))
    with pytest.raises(UserError, match="no topic is labelled"):
        printed("evaluate_topics")
    user = User.objects.create(username="u")
    topics = Event.objects.filter(kind="topic").strongest_first()
    for event, verdict in zip(topics, ("not_event", "event"), strict=True):
        Label.objects.create(event=event, user=user, verdict=verdict, labelled_at=NOW)
    rows = printed("evaluate_topics")
    assert at_one(rows) == (0, 0)
    assert (rows[1]["k"], rows[1]["ndcg"]) == ("3", "0.631")  # The one event came second.
    assert len({row["ranking"] for row in rows}) == 3


@pytest.mark.parametrize(("rest", "set_aside"), [("", "holiday"), (FIRE, "")])
def test_greetings_on_one_of_the_regions_holidays_are_no_event(study, rest, set_aside):
    region.follow("Leeds")
    easter = 35  # Monday 5 April 2021.
    wishes = topic_posts(easter, FIRE, 40)
    for n, row in enumerate(wishes):
        some_share = f"{WORDS[n % 5]} {WORDS[10 + n % 6]} {WORDS[20 + n % 7]}"
        row["text"] = f"Happy Easter {row['text'] if rest else some_share}"
    study.finds_topics = True
    study.analyse(quiet_days(range(easter - 5, easter)) + wishes)
    assert Event.objects.topics().strongest_first()[0].set_aside == set_aside
