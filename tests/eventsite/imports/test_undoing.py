import io
import json
import random
from datetime import timedelta

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Area, Day, Event, Import, KeywordGroup, Post, Variant
from detection.pipelines.review import labels
from eventsite.events import exports
from eventsite.imports import undoing
from eventsite.jobs import runner
from eventsite.privacy import erasure, retention
from summaries.models import Article
from tests.study import CARDIFF, NOW, background, burst, day, news_on, posts_on

TWEET = {"id": "1362345678901234567", "created_at": "2021-03-01T10:00:42Z", "text": "a flood here"}


def undo(report):
    return undoing.undo(report.import_id, person="ann", now=NOW)


def exported():
    posts, keywords, events = io.BytesIO(), io.BytesIO(), io.BytesIO()
    exports.write_posts(posts)
    exports.write_keywords(keywords)
    exports.write_events(Event.objects.alarms(), "json", events)
    # These two tell a client that an event was touched, which it was.
    untouched = {"revision": None, "updated_at": None}
    days = list(Day.objects.order_by("day").values_list("day", "post_count", "coverage"))
    records = [event | untouched for event in json.loads(events.getvalue())]
    return posts.getvalue(), keywords.getvalue(), records, days


@pytest.mark.parametrize("seed", range(3))
def test_importing_and_undoing_leaves_all_exports_as_they_were(study, admin_user, seed):
    chance, study.finds_topics = random.Random(seed), True
    rows = background(range(32)) + burst(20) + burst(26)
    study.add_news(news_on(20))
    study.analyse(rows)
    for event in chance.sample(list(Event.objects.events().order_by("id")), 2):
        labels.set_label(event, admin_user.id, {"verdict": "event"}, now=NOW)
    before = exported()

    files = [
        [row for number in range(21, 26) for row in burst(number, 60)],  # Joins the two events.
        chance.sample(rows, 50) + burst(chance.randrange(12, 40), where=CARDIFF),
        background(range(chance.randrange(-9, 0), 20), matches=chance.randrange(1, 30)),
    ]
    reports = [study.add(file) for file in chance.sample(files, 2)]
    reports.append(study.add_news(news_on(26) + news_on(20).split("\n", 1)[1]))
    study.detect()
    assert exported()[2] != before[2]
    for report in chance.sample(reports, 3):
        undo(report)
        if chance.random() < 0.5:
            study.detect()
    study.detect()
    after = exported()
    for now, then in zip(after[2], before[2], strict=True):
        assert now == then
    assert after == before


def test_a_post_that_two_imports_held_goes_with_the_last(study):
    shared = posts_on(0, 2)
    first, second = study.add(shared + posts_on(1, 3)), study.add(shared)
    done = undo(first)
    assert (done.going, done.staying, Post.objects.count()) == (3, 2, 2)
    assert (undo(first).going, undo(second).going, Post.objects.count()) == (0, 2, 0)
    assert study.add(shared).stored == 2


def test_undoing_a_poor_export_leaves_the_better_ones_version(study):
    poor = study.add([TWEET | {"created_at": "2021-02-28T23:00:00Z", "text": "a flo"}])
    better = study.add([TWEET])
    assert undo(poor).staying == 1
    assert (Post.objects.get().text, Day.objects.get().day) == ("a flood here", day(0))
    undo(better)
    assert not Post.objects.exists()


def test_erasing_a_post_erases_its_other_versions(study):
    study.add([TWEET])
    study.add([TWEET | {"text": "a flo"}])
    assert Variant.objects.count() == 1
    erasure.erase_post(TWEET["id"])
    assert not Variant.objects.exists()


def test_an_article_that_two_imports_held_goes_with_the_last(study):
    first, second = study.add_news(news_on(0)), study.add_news(news_on(0))
    assert (undo(first).staying, Article.objects.count()) == (3, 3)
    assert (undo(second).going, Article.objects.count()) == (3, 0)


def test_undoing_the_only_import_drops_its_areas_and_the_shipped_groups(study):
    report = study.add(background(range(21)) + posts_on(20, 40, "I have a fever and a cough"))
    study.build_areas()
    study.detect()
    assert Event.objects.alarms().exists()
    undo(report)
    left = Area.objects.on_map(), KeywordGroup.objects.watched(), Event.objects.alarms()
    assert not any(rows.exists() for rows in left)
    assert study.add(posts_on(0, 1, "I have a fever")).matches == 1


def test_purged_days_keep_their_counts(study):
    study.watch()
    report = study.add(background(range(20)))
    retention.purge(7, now=NOW.replace(2021, 3, 20) + timedelta(hours=12))
    done = undo(report)
    assert (done.going, done.has_purged_days) == (8 * 5, True)
    assert study.counts(area="Everywhere") == {day(number): 2 for number in range(12)}


def test_a_file_that_fails_is_not_recorded(study):
    with pytest.raises(UserError):
        study.add([{"created_at": "soon", "text": "flood"}])
    assert not Import.objects.exists()


def test_the_commands_list_imports_and_undo_one_only_when_told_to(study, capfd):
    number = study.add(posts_on(0, 2), person="=ann").import_id
    call_command("undo_import", number)
    assert "To remove: 2 posts" in capfd.readouterr().out
    assert Post.objects.count() == 2
    call_command("undo_import", number, "--yes")
    capfd.readouterr()
    call_command("imports")
    header, row = (line.split(",") for line in capfd.readouterr().out.splitlines())
    listed = dict(zip(header, row, strict=True))
    assert (listed["id"], listed["person"], listed["stored"]) == (str(number), "'=ann", "2")
    assert listed["undone_at"]
    assert not Post.objects.exists()
    with pytest.raises(UserError, match="there is no import 0"):
        call_command("undo_import", 0)


def test_an_admin_undoes_an_import_with_a_button(study, admin_client):
    path = f"/settings/imports/{study.add(posts_on(0, 2)).import_id}/undo/"
    assert path in admin_client.get("/settings/imports/").text
    assert admin_client.get(path).context["plan"].going == 2
    admin_client.post(path)
    admin_client.post(path)
    runner.run_jobs()
    assert (Post.objects.count(), Import.objects.get().undone_by) == (0, "admin")
    assert path not in admin_client.get("/settings/imports/").text
