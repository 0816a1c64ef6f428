from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summaries.core.stories import EventGroup, Site, Sketch, join
from tests.study import day

HERE, NEARBY, FAR, EVERYWHERE = (0, 0, 0), (100, 0, 0), (5_000, 0, 0), None


def event(number, words="", on=0, group=None, centre=HERE):
    size = 1_000 if centre is EVERYWHERE else 50
    return Sketch(
        number, group, [day(on)], centre, dict.fromkeys(words.split(), 1), bool(words), size
    )


def stories(*events):
    return join([EventGroup([one]) for one in events])


def test_like_words_join_events_across_groups_areas_and_kinds():
    found = stories(
        event(1, "smog dust", group=1), event(2, "smog haze", 1, 2, FAR), event(3, "smog")
    )
    assert found == [[1, 2, 3]]


def test_the_same_words_a_week_later_are_another_story():
    assert stories(event(1, "smog"), event(2, "smog", on=7)) == [[1], [2]]


def test_an_event_with_no_words_joins_its_keywords_rise_everywhere_or_nearby():
    assert stories(event(1, group=1, centre=EVERYWHERE), event(2, group=1)) == [[1, 2]]
    vague = [event(n, group=1, centre=centre) for n, centre in enumerate([HERE, NEARBY, FAR])]
    assert stories(*vague, event(3, group=2)) == [[0, 1], [2], [3]]


def test_a_chance_rise_does_not_hide_in_a_story_that_its_posts_never_mention():
    assert stories(event(1, "smog", group=1, centre=EVERYWHERE), event(2, group=1)) == [[1], [2]]


def test_keywords_that_rose_through_the_same_posts_are_one_story():
    events = event(1, "smog", group=1), event(2, group=2), event(3, group=3)
    posts = range(50), range(30, 80), range(79, 99)
    sharing = (replace(e, lowest_ids=set(ids)) for e, ids in zip(events, posts, strict=True))
    assert stories(*sharing) == [[1, 2], [3]]


@pytest.mark.parametrize(
    ("group", "lies_in", "expected"),
    [
        ("flu", ("Switzerland",), [[1, 2]]),
        ("fever", ("Switzerland",), [[1], [2]]),
        ("flu", ("Austria",), [[1], [2]]),
    ],
)
def test_a_group_and_a_place_join_events_in_two_languages(group, lies_in, expected):
    french = replace(event(1, "hopital", group=1), group_name="flu", site=Site(("Switzerland",)))
    german = replace(event(2, "spital", group=2), group_name=group, site=Site(lies_in))
    assert stories(french, german) == expected


def test_two_fires_in_towns_of_two_countries_are_two_stories():
    sites = Site(("Florence", "Italy")), Site(("Zaragoza", "Spain"))
    assert stories(*(replace(event(n, "incendi"), site=sites[n]) for n in (0, 1))) == [[0], [1]]


def in_place(sketch, words, *lies_in):
    return replace(sketch, common_words=words.split(), site=Site(lies_in))


@pytest.mark.parametrize(
    ("words", "lies_in", "on", "expected"),
    [
        pytest.param("flood storm", ("Ames", "Iowa", "US"), 0, [[1, 2]], id="all three"),
        pytest.param("concert home", ("Ames", "Iowa", "US"), 0, [[1], [2]], id="another subject"),
        pytest.param("flood storm", ("Ohio", "US"), 0, [[1], [2]], id="another state"),
        pytest.param("flood storm", ("US",), 0, [[1], [2]], id="a whole country"),
        pytest.param("flood storm", ("Iowa", "US"), 1, [[1], [2]], id="another day"),
    ],
)
def test_topics_of_one_place_and_day_join_if_one_speaks_of_the_other(words, lies_in, on, expected):
    storm = in_place(event(1, "storm"), "storm home", "Iowa", "US")
    assert stories(storm, in_place(event(2, words.split()[0], on), words, *lies_in)) == expected


def test_a_rise_everywhere_that_is_mostly_about_something_else_stays_out_of_a_local_story():
    mixed = event(1, "gaza camp bomb israel attack child war raid", group=1, centre=EVERYWHERE)
    local = event(2, "raid van police", group=1)
    assert stories(mixed, local) == [[1], [2]]


def test_an_event_with_two_causes_does_not_fuse_their_stories():
    both = event(3, "smog dust recall", group=1, centre=EVERYWHERE)
    assert stories(event(1, "smog dust", group=1), event(2, "recall", group=1), both) == [
        [1, 3],
        [2],
    ]


def test_a_running_story_is_judged_by_its_last_four_weeks():
    def joins(early_day):
        running = EventGroup([event(1, "fire", early_day), event(2, "fire smog", 40)], far_ids=[0])
        return join([running, EventGroup([event(3, "smog", 41)])]) == [[0, 1, 2, 3]]

    assert (joins(12), joins(13)) == (True, False)


def test_what_people_parted_stays_apart():
    settled = [EventGroup([event(n, "smog")], is_settled=True) for n in (1, 2)]
    assert join([*settled, EventGroup([event(3, "smog")])]) == [[1, 3], [2]]


@given(
    st.lists(
        st.tuples(st.sampled_from(["", "a", "a b", "b c", "d"]), st.integers(0, 6)), max_size=9
    ),
    st.randoms(),
)
def test_each_event_is_in_one_story_whatever_the_order(rows, rng):
    events = [event(n, words, on, group=n % 2) for n, (words, on) in enumerate(rows)]
    found = stories(*events)
    assert sorted(n for story in found for n in story) == list(range(len(rows)))
    assert stories(*rng.sample(events, len(events))) == found
