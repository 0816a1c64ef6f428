"""The index of names: which places each could mean, and how often it means no place at all.

Both are measured in people. A place is taken to be mentioned in proportion to its population, so
it has a `weight`. A name that is more frequent in the language than its places explain has other
meanings, and the excess is its `rival`. "Leeds" has next to none; that of "Reading" is millions.
"""

from functools import cache

import polars as pl

from detection.core.geo import local_names, spelling
from detection.core.geo.precision import LOCAL, Precision
from detection.core.languages import folders
from detection.core.text import arabic
from detection.core.text.scripts import CHINESE_OR_JAPANESE

# A word at 10^-9 of all words is as frequent as the name of a town of 50. London fits this.
_PEOPLE_PER_FREQUENCY = 5e10
# The fame of towns of one size differs, and GeoNames counts a city without its suburbs.
_FAME_SPREAD = 5
# The words of a name go together this many times more often than by chance.
_COLLOCATION = 30
_LEAST_RIVAL = 20_000
_CODE_RIVAL = 5e6
# The odds against a listed name being a place, before its context is heard.
_HOMOGRAPH_ODDS, _SELDOM_ODDS = 4, 200
# The share of a stream that each other language is taken to have, in Latin script and in its own.
_LATIN_SHARE, _OWN_SCRIPT_SHARE = 0.1, 0.3
_UNSUPPORTED = ("fil", "nl")
_LOCAL_NAMES_FROM = 15_000

_ABROAD, _CAPITAL, _RARE_NAME, _REGION = 0.2, 3, 0.05, 0.5
# "OK" and "IN" are states only in an address.
_POSTAL_CODE = 0.01
_RARE_NAMES_FROM = 100_000
# Not even "Hope, Arkansas" would make a place of a name with worse odds.
_HOPELESS = 1e-4
# "And", "in" and "to" are written as one word with the name.
_PROCLITICS = {"و": 1, "ب": 4, "ل": 1, "وب": 4}
_GENERIC = (
    "north|south|east|west|northern|southern|eastern|western|central|centre|center|upper|lower|"
    "capital|city|town|region|province|district|state|county|coast|islands?|the|of|and|new|old"
)


def index(places: pl.DataFrame) -> pl.DataFrame:
    """Return `key`, `id`, `weight`, `rival` and `is_code` for each name of each place.

    A code, such as "US" or "TX", must be written in capitals.
    """
    names = _one_meaning_a_spot(_weighted(_spellings(places), places))
    return with_rivals(names.select("key", "id", "weight", "is_code"))


def arabic_names(places: pl.DataFrame) -> pl.DataFrame:
    """Return the `id` and `arabic_name` of Arab places and of all countries: the commonest."""
    name = pl.col("name")
    names = (
        places.filter(pl.col("speaks_arabic") | (pl.col("precision") == Precision.COUNTRY.value))
        .select("id", name=pl.concat_list("names", pl.col("rare_names").fill_null([])))
        .explode("name")
        .with_columns(arabic.tidy(name))
        .filter(name.str.contains("^[ء-ي ]+$"))
    )
    names = names.with_columns(spelling.keys(names["name"])).with_columns(
        word=pl.col("key").str.replace("^ال", "")
    )
    ranked = names.join(_frequencies(), left_on="key", right_on="word", how="left").sort(
        (pl.col("word") != pl.col("key")) & (pl.col("key").n_unique().over("id", "word") > 1),
        pl.col("frequency").fill_null(0),
        name.str.contains("[ةأإ]"),
        name,
        descending=True,
    )
    return ranked.unique("id", keep="first").select("id", arabic_name="name")


def with_rivals(names: pl.DataFrame) -> pl.DataFrame:
    """Add `rival`, and rows for the other ways to write each name."""
    key, weight = pl.col("key"), pl.col("weight")
    is_phrase = key.str.contains(" ") & (weight >= 10_000) & ~key.str.contains(CHINESE_OR_JAPANESE)
    joined = names.filter(is_phrase).with_columns(key.str.replace_all(" ", ""))
    names = _rated(pl.concat([names, joined.join(names, on="key", how="anti")]))
    in_arabic = names.filter(key.str.contains(f"^{spelling.ARABIC}"))
    attached = pl.concat(
        in_arabic.with_columns(
            key=(proclitic + key).str.replace("^لال", "لل"), bare_rival=pl.col("rival") / cue
        )
        for proclitic, cue in _PROCLITICS.items()
    )
    attached = pl.concat([attached, _inflected(names)])
    attached = _rated(attached).with_columns(rival=pl.max_horizontal("rival", "bare_rival"))
    attached = attached.drop("bare_rival").join(names, on="key", how="anti")
    every = pl.concat([names, attached]).with_columns(is_code=_is_short_code())
    return every.sort("key", "id", "weight").unique(["key", "id"], keep="last", maintain_order=True)


def _inflected(names: pl.DataFrame) -> pl.DataFrame:
    """Return the forms that the languages' `endings` give: Москве from Москва, 北京市 from 北京."""
    key = pl.col("key")
    forms = (
        names.filter(key.str.ends_with(old), key.str.contains(f"^{letters}"))
        .filter(key.str.len_chars() > len(old) + 2)
        .with_columns(key.str.strip_suffix(old) + new, bare_rival="rival")
        for letters, old, new in spelling.endings()
    )
    return pl.concat(forms)


def _in_own_scripts(places: pl.DataFrame) -> pl.DataFrame:
    """Return `id`, `name` and `is_local` of GeoNames' names in Cyrillic, Chinese and the like."""
    found = []
    for code, language in folders.supported().items():
        if language.letters and code != "ar":
            is_local = pl.col("iso").is_in(language.places.get("countries", "").split())
            least = pl.when(is_local).then(_LOCAL_NAMES_FROM).otherwise(_RARE_NAMES_FROM)
            towns = places.filter(pl.col("population") >= least)
            names = towns.select("id", name="rare_names", is_local=is_local).explode("name")
            # Hiragana gives a name's sound, which is also that of many words.
            spelt = rf"^(?:[{language.letters}--\p{{Hiragana}}]|[ー -]){{2,}}$"
            found.append(names.filter(pl.col("name").str.contains(spelt)))
    return pl.concat(found)


def _spellings(places: pl.DataFrame) -> pl.DataFrame:
    """Return `id`, `key`, `is_code`, `is_rare` and `is_local`, which says that it is not foreign.

    GeoNames' other names have no language, and include airport codes and ancient names. Those in
    a supported language's own script are usual; Latin ones count only for large towns, and as rare.
    """
    name, is_large = pl.col("name"), pl.col("population") >= _RARE_NAMES_FROM
    usual = places.select("id", name="names").explode("name")
    short = usual.with_columns(name.str.replace(r"^City of |^(.{5,}) City$", "$1"))
    short = short.join(places.filter(pl.col("town").is_not_null(), is_large), on="id", how="semi")
    is_arabic = name.str.contains("^[ء-ْیک ]+$")
    is_latin = name.str.contains(r"^\p{Lu}\p{Ll}[\p{Latin} '-]{3,}$")
    others = (
        places.filter(is_large | pl.col("speaks_arabic"))
        .select("id", "speaks_arabic", is_large.alias("is_large"), name="rare_names")
        .explode("name")
        .filter(is_arabic | (is_latin & (pl.col("is_large") | pl.col("speaks_arabic"))))
    )
    names = (
        pl.concat(
            [
                pl.concat([usual, short, local_names.of_countries(places)]).with_columns(
                    is_rare=False
                ),
                local_names.listed(places).with_columns(is_rare=False, is_local=True),
                _in_own_scripts(places).with_columns(is_rare=False),
                others.select("id", "name", is_rare=~is_arabic),
            ],
            how="diagonal",
        )
        .with_columns(pl.col("is_local").fill_null(False))
        .unique()
    )
    names = names.with_columns(
        spelling.keys(names["name"]), is_code=name.str.contains("^[A-Z]{2,3}$")
    )
    is_generic = pl.col("key").str.contains(f"^(?:(?:{_GENERIC})\\b ?)*$")
    return names.filter(~is_generic, pl.col("is_code") | (pl.col("key").str.len_chars() > 1))


def _weighted(names: pl.DataFrame, places: pl.DataFrame) -> pl.DataFrame:
    is_arabic, is_rare = pl.col("key").str.contains(spelling.ARABIC), pl.col("is_rare")
    speaks = pl.when(is_arabic).then("speaks_arabic").otherwise("speaks_english")
    is_region = pl.col("precision") == Precision.REGION.value
    factors = (
        (~speaks & ~pl.col("is_local"), _ABROAD),
        (pl.col("is_capital"), _CAPITAL),
        (is_rare, _RARE_NAME),
        (is_region, _REGION),
        (is_region & _is_short_code(), _POSTAL_CODE),
    )
    weight = pl.col("population").cast(pl.Float64)
    for applies, factor in factors:
        weight *= pl.when(applies).then(factor).otherwise(1)
    names = names.join(places.drop("name", "names", "rare_names"), on="id")
    is_taken = (~is_rare & (pl.col("population") >= 15_000)).any().over("key")
    return names.filter(~(is_rare & is_taken)).with_columns(weight=weight)


def _one_meaning_a_spot(names: pl.DataFrame) -> pl.DataFrame:
    """Settle the names that a town shares with its own region or country, or with its double.

    "Riyadh" is the city, and its region keeps just enough weight for "Kharj, Riyadh". "Kuwait" is
    the country, but "Singapore" is the city.
    """
    precision, people, weight = pl.col("precision"), pl.col("population"), pl.col("weight")
    is_local, is_country = precision.is_in(LOCAL), precision == Precision.COUNTRY.value
    seat_people = pl.when(is_local & ~pl.col("is_rare")).then(people).max().over("key", "region")
    is_seat_name = (precision == Precision.REGION.value) & (10 * seat_people >= people)
    has_country = (is_country & ~pl.col("is_city_state")).any().over("key", "country")
    is_city_name = pl.col("is_city_state") & is_local.any().over("key", "country")
    is_minor = is_seat_name.fill_null(False) | is_city_name
    spot = (pl.col("lon", "lat") * 2).round()
    return (
        names.filter(is_country | ~has_country)
        .with_columns(weight=pl.when(is_minor).then(weight / 1000).otherwise(weight))
        .sort("weight", "id", descending=[True, False])
        .filter(pl.struct("key", spot, is_local).is_first_distinct())
    )


def _rated(names: pl.DataFrame) -> pl.DataFrame:
    """Add `rival`: the people that a name's frequency stands for, less those of its places."""
    key = pl.col("key")
    whole = pl.when(key.str.contains(CHINESE_OR_JAPANESE)).then(pl.concat_list(key))
    words = names.select(key.unique()).with_columns(word=whole.otherwise(key.str.split(" ")))
    words = words.explode("word")
    frequencies = (
        words.join(_frequencies(), on="word", how="left")
        .group_by("key")
        .agg(frequency=(pl.col("frequency").fill_null(0) * _COLLOCATION).product() / _COLLOCATION)
    )
    people = pl.col("weight").sum().over("key")
    excess = pl.col("frequency") * _PEOPLE_PER_FREQUENCY - _FAME_SPREAD * people
    rival = (
        # "LA" and "US" count only in capitals, of which the frequencies say nothing.
        pl.when(_is_short_code())
        .then(_CODE_RIVAL)
        .when(key.is_in(spelling.listed("always_places")))
        .then(_LEAST_RIVAL)
        .when(key.is_in(spelling.listed("seldom_places")))
        .then(pl.max_horizontal(excess, _SELDOM_ODDS * people))
        .when(key.is_in(spelling.listed("homographs")))
        .then(pl.max_horizontal(excess, _HOMOGRAPH_ODDS * people, _LEAST_RIVAL))
        .otherwise(pl.max_horizontal(excess, _LEAST_RIVAL))
    )
    return (
        names.join(frequencies, on="key")
        .with_columns(rival=rival)
        .filter(pl.col("is_code") | (pl.col("weight") > _HOPELESS * pl.col("rival")))
        .drop("frequency")
    )


def _is_short_code() -> pl.Expr:
    return pl.col("is_code") & (pl.col("key").str.len_chars() == 2) & (pl.col("key") != "uk")


@cache
def _frequencies() -> pl.DataFrame:
    """Return each folded word's share of English or Arabic text.

    The common words of other languages count less, as they turn up in any stream.
    """
    from wordfreq import available_languages, get_frequency_dict

    def read(language: str, size: str, share: float) -> pl.DataFrame:
        found = get_frequency_dict(language, size)
        table = pl.DataFrame({"word": list(found), "frequency": list(found.values())})
        common = table.filter(pl.col("frequency") > 1e-7)
        return common.group_by(spelling.fold(pl.col("word"))).agg(pl.sum("frequency") * share)

    tables = [read(language, "large", 1) for language in ("en", "ar")]
    others = {code: each.letters for code, each in folders.supported().items()}
    tables += [
        read(code, "small", _OWN_SCRIPT_SHARE if letters else _LATIN_SHARE)
        for code, letters in (others | dict.fromkeys(_UNSUPPORTED)).items()
        if code not in ("en", "ar") and code in available_languages("small")
    ]
    return pl.concat(tables).group_by("word").agg(pl.max("frequency"))
