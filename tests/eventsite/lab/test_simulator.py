from datetime import UTC, datetime

import polars as pl

from detection.models import Day, Event
from detection.sources.files.input_file import InputFile
from eventsite.events.reports import reports, with_explanations
from eventsite.lab.simulator import Study, scenario

NOW = datetime(2021, 12, 1, 18, tzinfo=UTC)


def test_a_seed_gives_the_same_posts_up_to_now():
    def posts(seed):
        return pl.concat(Study(NOW, days=3, posts_a_day=200, seed=seed).posts())

    assert posts(1).equals(posts(1))
    assert not posts(1).equals(posts(2))
    assert NOW.replace(hour=17) < posts(1)["created_at"].max() <= NOW


def test_what_is_planted_comes_out_of_the_pipeline(study, tmp_path):
    simulated = Study(NOW, posts_a_day=2_000)
    simulated.write_posts(tmp_path / "simulated.csv")
    study.add_news(simulated.news().write_csv())
    assert study.add_file(InputFile(tmp_path / "simulated.csv")).rejected == 0
    assert len(study.build_areas()) == len(scenario()["towns"])
    study.finds_topics = True
    study.detect()
    assert Day.objects.count() == 87
    for planted in scenario()["happenings"]:
        peak = simulated.day(planted["days_ago"] - planted["share"].index(max(planted["share"])))
        alarms = Event.objects.alarms().filter(
            group__name=planted.get("group"),
            area__name__startswith=planted.get("town", "Everywhere"),
            start__lte=peak,
            end__gte=peak,
        )
        if {"authors", "is_copied"} & set(planted):
            assert not alarms.events().exists()
            continue
        report, *other_wordings = reports(with_explanations(alarms.strongest_first()))
        assert all(other.story_id == report.story_id for other in other_wordings)
        assert report.event.standing == "event"
        linked = {link.article.title for link in report.news}
        assert linked <= set(planted["headlines"])
        assert bool(linked) == bool(planted["headlines"]), planted["middles"]
