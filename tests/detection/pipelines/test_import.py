import gzip

import pytest

from detection.core.errors import UserError
from detection.models import Area, Day, Event, KeywordGroup, Match, Post
from detection.pipelines.posts import post_store
from detection.sources.tables import reading
from tests.study import CARDIFF, KEYWORDS, LEEDS, background, burst, day, posts_on


@pytest.mark.parametrize("fields", [{}, {"id": ""}, {"id": "1.36e+18"}])
def test_repeating_an_import_changes_nothing(study, fields):
    study.watch()
    rows = [row for n in range(3) for row in posts_on(40 * n, 1, f"flood {n}", **fields)]
    first, second = study.add(rows + rows[:1]), study.add(rows[::-1])
    assert (first.stored, first.repeated, second.stored, second.repeated) == (3, 1, 0, 3)
    assert (Post.objects.count(), Match.objects.count()) == (3, 3)


def test_posts_that_share_a_rounded_id_or_have_none_are_all_kept(study):
    rounded = posts_on(0, 1, "one", id="1.36e+18") + posts_on(0, 1, "two", id="1.36e+18")
    assert study.add(rounded + posts_on(0, 2, "same words, two authors", id="")).stored == 4


def test_text_is_stored_as_written_and_authors_are_not(study):
    texts = ['a "quoted", \\N\nline', "\\.", "'); DROP TABLE detection_post; --", "100% %s"]
    study.add([row for text in texts for row in posts_on(0, 1, text, author="ann")])
    assert sorted(Post.objects.values_list("text", flat=True)) == sorted(texts)
    (author,) = set(Post.objects.values_list("author", flat=True))
    assert isinstance(author, int)


def test_retweets_are_stored_but_not_counted(study):
    study.analyse(posts_on(0, 2) + posts_on(0, 5, "RT @a: flooded"))
    assert Post.objects.count() == 7
    assert study.counts(area="Everywhere") == {day(0): 2}
    assert Day.objects.get().post_count == 2


def test_a_bad_row_is_reported_and_the_rest_is_stored(study):
    report = study.add(posts_on(0, 1) + posts_on(0, 1, created_at="never") + posts_on(0, 1))
    assert (report.stored, report.rejected) == (2, 1)
    assert 'row 3: created_at "never"' in study.rejections[0]


def test_a_file_that_breaks_midway_stores_nothing(study, write, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 20_000)
    rows = "".join(f"2021-03-01,flu number {n}\n" for n in range(5_000))
    with pytest.raises(UserError, match="cut short"):
        study.add_file(write(gzip.compress(f"created_at,text\n{rows}".encode())[:-50], "p.csv.gz"))
    assert not any(model.objects.exists() for model in (Post, Match, Day, KeywordGroup))


def test_a_file_is_refused_where_another_zone_would_store_it_twice(study, write):
    for zone in ("UTC", "Asia/Tokyo"):
        study.add_file(write("created_at,text\n2021-06-01T10:00:00Z,zoned", time_zone=zone))
    study.add_file(write("created_at,text\n2021-06-01 10:00,local"))
    with pytest.raises(UserError, match="already imported with its times read in UTC"):
        study.add_file(write("created_at,text\n2021-06-01 10:00,local", time_zone="Asia/Tokyo"))
    assert Post.objects.count() == 2


def test_the_shipped_groups_load_only_where_there_are_none(study):
    study.watch()
    study.add(posts_on(0, 1))
    assert [group.name for group in KeywordGroup.objects.all()] == ["flood"]


def test_the_illness_filter_judges_symptoms_but_not_emotions(study):
    study.add(
        posts_on(0, 1, "I've been in bed with flu since Monday")
        + posts_on(0, 1, "New study: why doctors fear flu https://example.org")
    )
    study.detect()
    assert KeywordGroup.objects.count() == 158
    assert study.counts("flu", "Everywhere") == study.counts("fear", "Everywhere") == {day(0): 1}
    assert Match.objects.filter(group__name="flu", kept=False).count() == 1


def test_a_group_added_later_gets_its_history(study, monkeypatch):
    monkeypatch.setattr(post_store, "BATCH_POSTS", 40)
    study.analyse(background(range(15)) + burst(14))
    study.watch("type,group,alias\nwater,canal,canal\n")
    study.detect()
    assert study.counts("canal") == {day(14): 20}
    assert Event.objects.alarms().filter(group__name="canal", area__name="Leeds").count() == 1
    assert study.counts("flood")[day(14)] == 42


def test_changed_aliases_replace_the_old_and_unchanged_ones_do_nothing(study):
    study.analyse(posts_on(0, 2) + posts_on(0, 1, "a flood"))
    assert study.watch(KEYWORDS).changed == 0
    assert not Day.objects.get().is_stale
    study.watch("type,group,alias\nweather,flood,flood\n")
    study.detect()
    assert study.counts(area="Everywhere") == {day(0): 1}


def test_a_new_type_can_have_its_own_filter(study):
    study.analyse(posts_on(0, 2, "the road is flooded") + posts_on(0, 3, "flooded with emails"))
    examples = "text,keep\nthe road is under water,1\nswamped with emails,0\n"
    study.watch(noise_filter=study.file(examples))
    study.detect()
    assert study.counts(area="Everywhere") == {day(0): 2}
    study.watch(noise_filter=None)
    study.detect()
    assert study.counts(area="Everywhere") == {day(0): 5}


def test_wide_places_form_no_area_and_land_in_none_but_count_everywhere(study):
    study.analyse(
        posts_on(0, 30)
        + posts_on(0, 100, where={"lon": -4.2, "lat": 57.74}, place="Scotland")
        + posts_on(0, 7, where=LEEDS, place="England")
        + posts_on(0, 2, where=CARDIFF)
        + posts_on(0, 1, where={})
    )
    assert set(Area.objects.values_list("name", flat=True)) == {"Leeds", "Everywhere"}
    study.add(posts_on(1, 3) + posts_on(1, 4, place="United Kingdom"))
    study.detect()
    assert study.counts() == {day(0): 30, day(1): 3}
    assert study.counts(area="Everywhere") == {day(0): 140, day(1): 7}
