import pytest

from detection.core.errors import UserError
from detection.models import Day, Event, Import, KeywordGroup
from eventsite.imports import undoing
from tests.study import KEYWORDS, NOW, background, burst, day, posts_on


def alarms():
    found = Event.objects.alarms().filter(area__name="Everywhere").order_by("start")
    return list(found.values_list("id", "start", "post_count", "expected_count", "severity"))


def chatter(days):
    return [row for n in days for row in posts_on(n, 30 + 40 * (n % 3), f"lunch on day {n}")]


@pytest.fixture
def home(study):
    study.watch()
    study.add(background(range(24)) + burst(20))
    study.detect()
    return study


def test_a_file_of_another_collection_is_kept_apart_and_changes_no_alarm(home):
    before = alarms()
    report = home.add(chatter(range(-10, 22)) + posts_on(20, 1))
    home.detect()
    assert "looks like another collection" in report.notes[0]
    assert (len(before), alarms()) == (1, before)


def test_the_next_days_file_and_an_outbreaks_join_the_history(home):
    assert home.add(background(range(24, 40))).notes == []
    assert home.add([row for number in range(40, 48) for row in burst(number)]).notes == []
    assert not Import.objects.filter(is_apart=True).exists()


def test_a_named_source_is_judged_against_its_own_baseline(home):
    before = alarms()
    report = home.add(background(range(5, 28), 20) + burst(26, 90), source_name="Reddit")
    for keywords in (KEYWORDS, KEYWORDS + "weather,flood,deluge\n"):
        home.watch(keywords)
        home.detect()
        first, second = alarms()
        assert ([first], second[1:3]) == (before, (day(26), 110))
    assert [group.name for group in KeywordGroup.objects.all()] == ["flood"]
    undoing.undo(report.import_id, person="", now=NOW)
    assert alarms() == before


def test_the_first_source_is_the_main_one_whatever_its_name(study):
    study.watch()
    assert study.add(posts_on(0, 2), source_name="survey").notes == []
    assert "counted apart" in study.add(posts_on(0, 3)).notes[0]
    with pytest.raises(UserError, match="a source's name"):
        study.add(posts_on(0, 1), source_name=" ")


def test_a_trickle_before_collection_began_is_no_baseline(study):
    study.watch()
    study.add([row for number in range(15) for row in posts_on(number, 1, "testing")])
    for days in (range(15, 18), range(18, 30)):
        study.add(background(days, matches=30))
        study.detect()
    assert alarms() == []
    assert Day.objects.filter(coverage="missing").count() == 15
