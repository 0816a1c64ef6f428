import pytest

from detection.models import Event
from eventsite.events.reports import reports, with_explanations
from summaries.models import Article, LinkMark, NewsLink, Summary
from tests.study import NOW
from tests.summaries.events import event_about, reword

pytestmark = pytest.mark.django_db
NAPA = {"name": "Napa", "country": "US", "precision": "city", "lon": -122.3, "lat": 38.3}


def link(event, title, **fields):
    article = Article.objects.create(fingerprint=hash(title), published_at=NOW, title=title)
    NewsLink.objects.create(summary_id=event.id, article=article, rank=0, **fields)
    reword(event, "quake")
    return article


def headlines(event):
    (report,) = reports(with_explanations(Event.objects.filter(id=event.id)))
    return [each.article.title for each in report.news]


@pytest.fixture
def lead():
    return event_about("quake", severity=30)


def test_a_story_shows_the_headline_that_a_weaker_event_found(lead):
    link(event_about("quake"), "Quake hits")
    assert headlines(lead) == ["Quake hits"]


@pytest.mark.parametrize(
    ("own_names", "other_names", "expected"),
    [(False, True, ["other", "own"]), (True, True, ["own"]), (False, False, ["own"])],
)
def test_an_article_that_names_the_place_comes_first(lead, own_names, other_names, expected):
    link(lead, "own", names_area=own_names)
    link(event_about("quake"), "other", names_area=other_names)
    assert headlines(lead) == expected


def test_an_article_that_names_another_place_does_not(lead):
    link(lead, "own")
    link(other := event_about("quake"), "other", names_area=True)
    Summary.objects.filter(event=other).update(place=NAPA)
    reword(lead, "quake")
    assert headlines(lead) == ["own"]


def test_nothing_is_borrowed_from_other_days_or_under_the_papers_method(lead):
    link(event_about("quake", on=1), "A day later")
    assert headlines(lead) == []
    Event.objects.update(settings={"name": "paper"})
    link(event_about("quake"), "Quake hits")
    assert headlines(lead) == []


@pytest.mark.parametrize("is_marked_right", [False, True])
def test_it_goes_with_its_event_unless_a_person_said_it_is_right(lead, admin_user, is_marked_right):
    article = link(other := event_about("quake"), "Quake hits")
    if is_marked_right:
        mark = {"user": admin_user, "is_right": True, "marked_at": NOW}
        LinkMark.objects.create(event=lead, article=article, **mark)
    Event.objects.filter(id=other.id).update(standing="withdrawn")
    reword(other, "quake")
    assert headlines(lead) == ["Quake hits"] * is_marked_right
