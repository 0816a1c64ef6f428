import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.aliases import without_language
from detection.core.keywords import Matcher, matcher_of
from detection.sources.keywords import shipped_groups


def matches(aliases, text):
    return not Matcher({1: aliases}).match(pl.Series([text])).is_empty()


@pytest.mark.parametrize(
    ("alias", "text"),
    [
        *(("flu", text) for text in ("flu", "FLU!", "(flu)", "flu's back", "flu-like", "❤️flu")),
        *(("flu", text) for text in ("#flu", "#ManFlu", "#man_flu", "#NHSFlu", "#Flu2021")),
        ("flu", "𝐟𝐥𝐮 in bold"),
        ("flu", "#FluSeason#Winter"),
        *(("flu", text) for text in ("ewww...flu", "@bob...flu", "@bob.flu again", "a\nflu")),
        ("sore throat", "Sore \u00a0 throat"),
        ("sore throat", "sore-throat"),
        ("sore throat", "#SoreThroat"),
        ("sore throat", "#sorethroat"),
        ("lockdown", "#LockDown"),
        ("#lockdown", "#Lockdown"),
        ("lockdown!", "lockdown again"),
        ("h1n1", "#H1N1Flu"),
        ("covid-19", "COVID19 again"),
        ("covid19", "Covid-19 again"),
        ("can't breathe", "I can’t breathe"),
        ("can't breathe", "cant breathe"),
        ("café", "CAFE\u0301"),
        ("🤒", "home today🤒"),
        ("حمى", "عندي حمى اليوم"),
    ],
)
def test_matches(alias, text):
    assert matches([alias], text)


@pytest.mark.parametrize(
    ("alias", "text"),
    [
        *(("flu", text) for text in ("fluent", "#fluent", "#Influencer", "flué", "", "#")),
        ("flu", "@flu and @man_flu"),
        ("flu", "https://example.org/flu#ManFlu"),
        ("flu", "bit.ly/flu www.flu.example pic.twitter.com/flu"),
        ("ill", "I'll go"),
        ("amp", "fish &amp; chips &amp;amp; peas"),
        ("social", "@bob.bsky.social and @al@mastodon.social and @news.social"),
        ("sore throat", "My leg is sore. Throat is fine"),
        ("sore throat", "sore @user throat"),
    ],
)
def test_does_not_match(alias, text):
    assert not matches([alias], text)


def test_a_post_matches_each_group_once_even_where_aliases_overlap():
    matcher = Matcher({1: ["chest pain"], 2: ["pain", "ache"], 3: ["chest"]})
    found = matcher.match(pl.Series(["nothing", "chest pain pain ache", "pain"]))
    assert found.select("row", "group_id").rows() == [(1, 1), (1, 2), (1, 3), (2, 2)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("hay fever", False), ("#HayFever", False), ("hay fever and a fever", True), ("fever", True)],
)
def test_an_exception_hides_the_alias_inside_it(text, expected):
    assert matches(["fever", "-hay fever"], text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # In VADER's lexicon: amazing 2.8, good 1.9, worst -3.1, awful -2.0.
        ("amazing day", [1]),
        ("good day", []),
        ("really good day", [1]),
        ("slightly amazing", []),
        ("not amazing", []),
        ("isn't that amazing", []),
        ("no. Amazing", [1]),
        ("so awful", [2]),
        ("amazing start, worst finish", [1, 2]),
    ],
)
def test_very_positive_and_very_negative(text, expected):
    matcher = Matcher({1: ["sentiment:positive"], 2: ["sentiment:negative"]})
    found = matcher.match(pl.Series(["ends in not", text]))
    assert found["group_id"].to_list() == expected


words = st.sampled_from(["flu", "Flu", "fluent", "man", "sore", "THROAT", "throaty", "a"])


@given(st.lists(st.lists(words, max_size=6).map(" ".join), max_size=8))
def test_plain_words_match_as_a_regular_expression_would(texts):
    found = Matcher({1: ["flu", "sore throat"]}).match(pl.Series(texts, dtype=pl.String))
    pattern = re.compile(r"\b(flu|sore throat)\b", re.IGNORECASE)
    assert found["row"].to_list() == [i for i, text in enumerate(texts) if pattern.search(text)]


phrases = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map(" ".join)


@given(st.lists(phrases, min_size=1, max_size=4), st.lists(st.text("abc. ", max_size=12)))
def test_overlapping_phrases_match_wherever_their_words_stand_together(aliases, texts):
    texts = [" ".join(text) for text in texts]
    matcher = Matcher({group: [alias] for group, alias in enumerate(aliases)})
    assert matcher.match(pl.Series(texts, dtype=pl.String)).rows() == [
        (row, group)
        for row, text in enumerate(texts)
        for group, alias in enumerate(aliases)
        if alias in " ".join(text.split())
    ]


def test_the_shipped_groups_are_the_papers_and_every_alias_finds_its_group():
    groups = shipped_groups()
    types = [group.event_type for group in groups]
    assert (types.count("symptom"), types.count("emotion"), len(types)) == (46, 9, 158)
    pairs = [
        (number, alias)
        for number, group in enumerate(groups)
        for alias in group.aliases
        if not alias.startswith(("-", "sentiment:"))
    ]
    matcher = Matcher({number: group.aliases for number, group in enumerate(groups)})
    texts = pl.Series([f"Oh, {without_language(alias).upper()}!" for _, alias in pairs])
    found = matcher.match(texts, pl.Series([alias[:2] for _, alias in pairs]))
    wanted = {(row, number) for row, (number, _) in enumerate(pairs)}
    assert wanted <= set(found.select("row", "group_id").rows())


@pytest.mark.parametrize(
    ("alias", "text"),
    [
        *(("صداع", text) for text in ("الصداع", "وبالصداع", "للصداع", "صداعي", "صُداعاً", "صدااااع")),
        ("صداع", "#علاج_الصداع"),
        ("صداع", "headache, or صـــداع، as we say"),
        ("كحة", "وكحتها قوية"),
        ("كحة", "الكحه"),
        ("ألم", "من الالم"),
        ("التهاب حلق", "مصاب بالتهاب الحلق"),
        ("الدفاع المدني", "شكرا للدفاع المدني"),
        ("كوفيد 19", "#كوفيد١٩"),
        ("كوفيد 19", "مصاب بكوفيد19"),
    ],
)
def test_arabic_matches_through_what_is_attached(alias, text):
    assert matches([alias], text)


@pytest.mark.parametrize(
    ("aliases", "text"),
    [
        pytest.param(["ألم"], "العالم", id="inside another word"),
        pytest.param(["الم"], "عالم", id="written without its hamza"),
        pytest.param(["حمى"], "حمية", id="diet is not fever with a pronoun"),
        pytest.param(["التهاب حلق"], "التهاب، حلق", id="across a comma"),
        pytest.param(["التهاب حلق"], "حلق التهاب", id="out of order"),
        pytest.param(["حمى", "-حمى قش"], "عندي حمى القش", id="an exception"),
    ],
)
def test_arabic_does_not_match(aliases, text):
    assert not matches(aliases, text)


def test_an_arabic_phrase_does_not_run_from_one_post_to_the_next():
    assert Matcher({1: ["التهاب حلق"]}).match(pl.Series(["التهاب", "حلق"])).is_empty()


def test_arabic_sentiment():
    matcher = Matcher({1: ["sentiment:positive"], 2: ["sentiment:negative"]})
    texts = pl.Series(["يوم جميل", "يوم جميل جدا", "مش رائع", "والكارثه"])
    assert matcher.match(texts).select("row", "group_id").rows() == [(1, 1), (3, 2)]


def test_common_arabic_words_that_look_like_symptoms_match_no_shipped_group():
    groups = shipped_groups()
    matcher = Matcher({number: group.aliases for number, group in enumerate(groups)})
    texts = ["المهم", "الأم", "الأمة", "شهود عيان", "حبة", "غرامة", "الم يحن الوقت", "حمى الوطن"]
    assert matcher.match(pl.Series([*texts, "عار وخزي"])).is_empty()


def test_a_title_of_respect_is_not_happiness():
    (happy,) = (g for g in shipped_groups() if g.name == "happy")
    assert not matches(happy.aliases, "استقبل سعادة السفير")
    assert matches(happy.aliases, "سعادتي لا توصف")


@pytest.mark.parametrize(
    ("text", "tag", "names"),
    [
        ("covid oldum galiba", "tr", {"coronavirus"}),
        ("RSV-Welle in Bayern", "de", {"rsv"}),
        ("trois cas de malaria", "fr", {"malaria"}),
        ("kasus dengue naik", "id", {"dengue"}),
        ("麻疹が流行", "ja", {"measles"}),
        ("蕁麻疹が流行", "ja", set()),
        ("les mers du sud", "fr", set()),
    ],
)
def test_a_name_that_languages_share_finds_its_disease_in_each(text, tag, names):
    diseases = [group for group in shipped_groups() if group.event_type == "disease"]
    matcher = matcher_of({number: group.aliases for number, group in enumerate(diseases)})
    found = matcher.match(pl.Series([text]), pl.Series([tag]))
    assert {diseases[number].name for number in found["group_id"]} == names
