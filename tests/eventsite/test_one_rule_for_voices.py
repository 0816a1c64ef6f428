"""Alarms, topics and summaries hear the same voices in the same posts."""

import pytest

from detection.models import Event
from detection.pipelines.filters import classifiers
from tests.study import background, posts_on
from tests.topic_posts import WORDS, LunchFilter

PETITION = "Tell {} that every child with a sore throat deserves to see a doctor this week"


@pytest.fixture
def found(study, monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())

    def found(texts):
        study.watch("type,group,alias\nhealth,sore throat,sore throat\n")
        study.add(background(range(22)) + [posts_on(21, 1, text)[0] for text in texts])
        study.finds_topics = True
        study.detect()
        return {event.kind: event for event in Event.objects.alarms()}

    return found


def test_thirty_people_with_the_same_short_report_are_thirty_voices(found):
    others = [f"really sore throat today, {word}" for word in WORDS[:10]]
    events = found(["I have a really sore throat today"] * 30 + others)
    assert {kind: (e.voice_count, e.summary.copied_posts) for kind, e in events.items()} == {
        "alarm": (40, 0),
        "topic": (40, 0),
    }


def test_a_petition_with_a_word_filled_in_is_one_voice(found):
    others = [f"a sore throat, doctor, {word}" for word in WORDS[30:60]]
    events = found([PETITION.format(name) for name in WORDS[:26]] + others)
    assert {kind: (e.voice_count, e.summary.copied_posts) for kind, e in events.items()} == {
        "alarm": (31, 26),
        "topic": (31, 26),
    }
