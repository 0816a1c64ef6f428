import polars as pl
import pytest

from detection.core.errors import UserError
from detection.core.keywords import Matcher, matcher_of
from detection.core.languages import folders
from detection.sources.files.input_file import InputFile
from detection.sources.keywords import checked_group, read_keywords, shipped_groups


def matches(aliases, text, tag=None):
    return (
        len(Matcher({0: aliases}).match(pl.Series([text]), pl.Series([tag], dtype=pl.String))) == 1
    )


@pytest.mark.parametrize(
    ("alias", "text"),
    [
        ("流感", "他昨天得流感了"),
        ("発熱", "朝から発熱した"),
        ("ไข้หวัด", "วันนี้เป็นไข้หวัดอีกแล้ว"),
        ("감기", "감기에는 약이 없다"),
        ("covid", "又是covid啊"),
        ("covid", "covid에 걸림"),
        ("流感", "#甲型流感#"),
        ("fièvre", "de la FIEVRE"),
        ("œdème", "un oedeme"),
        ("fußweh", "FUSSWEH"),
        ("ilaç", "İLAÇ yok"),
        ("πυρετός", "ΠΥΡΕΤΟΣ"),
        ("grippe*", "Die Grippewelle rollt"),
        ("*grippe", "#Vogelgrippe"),
        ("*grippe*", "Vogelgrippefall"),
        ("головн* бол*", "с головной болью"),
    ],
)
def test_an_alias_is_found_in_any_script(alias, text):
    assert matches([alias], text)


@pytest.mark.parametrize(
    ("aliases", "text"),
    [
        (["流感"], "交流。感谢"),
        (["열"], "열심히"),
        (["かぜ"], "かせ"),
        (["мой"], "мои"),
        (["grippe*"], "Vogelgrippe"),
        (["インフル", "-インフルエンサー"], "人気のインフルエンサーです"),
    ],
)
def test_another_word_is_not_found(aliases, text):
    assert not matches(aliases, text)


@pytest.mark.parametrize(
    ("alias", "text", "tag", "counts"),
    [
        ("en:pain", "je vais acheter du pain", None, False),
        ("en:pain", "so much pain today", None, True),
        ("en:pain", "pain", "fr-CA", False),
        ("en:pain", "pain", "fr,en", True),
        ("en:pain", "une recette de #pain maison", "und", False),
        ("de:gift", "what a lovely gift", None, False),
        ("de:gift", "Da ist Gift im Wasser", None, True),
        ("fr:rougeole", "they call it rougeole over there", "en", True),
        ("zh:火大", "今日は花火大会です", None, False),
        ("en:h1n1", "o H1N1 voltou", "pt", True),
        ("en:west nile", "un caso di West Nile", "it", True),
        ("pain", "je vais acheter du pain", "fr", True),
    ],
)
def test_an_alias_does_not_count_where_it_is_another_word(alias, text, tag, counts):
    assert matches([alias], text, tag) == counts


def test_each_post_of_a_large_batch_is_judged_by_its_own_words():
    texts = ["je vais acheter du pain", "they call it rougeole over there", "so much pain today"]
    found = Matcher({1: ["en:pain", "fr:rougeole"]}).match(pl.Series(texts * 40_000))
    assert dict((found["row"] % 3).value_counts().rows()) == {1: 40_000, 2: 40_000}


def test_alternatives_are_read_as_aliases():
    group = checked_group("a", "b", ['measles OR "Scarlet Fever"', "trick or treat", "fr:Toux"])
    assert group.aliases == ["measles", "scarlet fever", "trick or treat", "fr:toux"]


@pytest.mark.parametrize("alias", ["flu AND cough", "flu -jab", "(a1 OR b1) c1", "fl*", "gr*ppe"])
def test_an_alias_that_cannot_match_is_refused(alias):
    with pytest.raises(UserError):
        checked_group("a", "b", [alias])


def test_every_shipped_alias_obeys_the_rules_of_a_file():
    aliases = [alias for group in shipped_groups() for alias in group.aliases]
    assert checked_group("a", "b", aliases).aliases


@pytest.mark.parametrize("code", folders.supported())
def test_each_language_names_every_group(code):
    language = folders.supported()[code]
    assert language.groups.keys() == folders.supported()["en"].groups.keys()
    assert all(group.name for group in language.groups.values())
    assert {"A", "B"} <= set(language.title("A", "B"))


@pytest.mark.parametrize(
    "text",
    [
        "Je tousse depuis trois jours",
        "llevo tres días con tos",
        "tô tossindo faz três dias",
        "Dieser Reizhusten hört nicht auf",
        "ho la tosse da tre giorni",
        "третий день кашляю",
        "üç gündür öksürüyorum",
        "udah tiga hari batuknya",
        "我咳嗽三天了",
        "三日前から咳が出ます",
    ],
)
def test_the_shipped_groups_hear_a_cough_and_nothing_else(text):
    groups = shipped_groups()
    found = matcher_of({n: g.aliases for n, g in enumerate(groups)}).match(pl.Series([text]))
    assert [groups[n].name for n in found["group_id"]] == ["cough"]


def test_a_file_may_give_each_alias_a_language(tmp_path):
    path = tmp_path / "keywords.csv"
    path.write_text("type,group,alias,lang\na,b,Gift,DE\na,b,poison,\na,b,racun,id-ID\n")
    assert read_keywords(InputFile(path))[0].aliases == ["de:gift", "poison", "id:racun"]
    path.write_text("type,group,alias,lang\na,b,Gift,German\n")
    with pytest.raises(UserError, match="code"):
        read_keywords(InputFile(path))
