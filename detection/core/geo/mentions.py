"""Finding the gazetteer's names in texts, and what the words round each one say of it."""

import polars as pl

from detection.core.geo import spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.text.tokens import LINK, neighbour, one_a_row, plain

PIN = "📍"
_CHUNK = rf"#\w+|{spelling.WORD}|[,.;:!?\n|/()@]|\p{{Extended_Pictographic}}"
_CAMEL_PART = r"\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Lo}\p{M}]+|\p{N}+"
# The place is in a text's opening, and a longer one would only add pairs of names to weigh.
_MAX_CHARACTERS = 2000

_AFTER_PIN = 30
_IN_PINNED_LINE = 5
_LOWER_CASE = 0.1
_IN_LONGER_NAME = 0.1


def find(texts: pl.Series, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return a row for each name in each text, the longest where names overlap.

    `row` is the text's position, `start` and `stop` number the words, and `key` is the name.
    `cue` is how many times likelier its neighbours make it a place, and `form` its capitals.
    `joins_next` says that the next name follows at once or after a comma.
    """
    words = _with_surroundings(_words(texts, gazetteer))
    spans = _longest(_spans(words, gazetteer))
    first, last = words[spans["start"]], words[spans["stop"] - 1]
    named = spans.hstack(
        first.select("row", "is_tag", "is_upper", "is_lower", "is_pinned", "before", "follows_name")
    ).hstack(last.select("after", "precedes_name", "precedes_comma"))
    gap = neighbour(pl.col("start"), 1) - pl.col("stop")
    joins_next = ((gap == 0) | ((gap == 1) & pl.col("precedes_comma"))).fill_null(False)
    before = pl.col("before").replace_strict(spelling.cues("before"), default=1.0)
    after = pl.col("after").replace_strict(spelling.cues("after"), default=1.0)
    is_in_longer_name = (pl.col("follows_name") & (before == 1)) | (
        pl.col("precedes_name") & (after == 1)
    )
    pin = pl.when(pl.col("before") == PIN).then(_AFTER_PIN).when("is_pinned").then(_IN_PINNED_LINE)
    return named.select(
        *("row", "start", "stop", "key", "is_tag", "is_upper", "is_pinned", "precedes_comma"),
        joins_next=joins_next,
        cue=before * after * pin.otherwise(1),
        form=pl.when("is_lower")
        .then(_LOWER_CASE)
        .when(is_in_longer_name)
        .then(_IN_LONGER_NAME)
        .otherwise(1),
    )


def _words(texts: pl.Series, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return `row`, the folded `word` and how it is written. Hashtags are taken apart."""
    # "@ Leeds" is how apps write a check-in.
    pinned = pl.lit(texts).str.head(_MAX_CHARACTERS).str.replace_all(r"(?:^|\s)@ ", PIN)
    chunks = one_a_row(
        pl.select(plain(spelling.without_stops(pinned)).str.extract_all(_CHUNK)).to_series()
    )
    token, part = pl.col("token"), pl.col("part")
    is_tag = token.str.starts_with("#")
    kinds = (
        chunks.select(token.unique())
        .with_columns(is_tag=is_tag, part=_parts(token, gazetteer))
        .explode("part")
        .drop_nulls("part")
        .with_columns(
            word=spelling.fold(part),
            is_upper=part.str.contains(r"^\p{Lu}+$"),
            is_capitalised=part.str.contains(r"^\p{Lu}.") & ~is_tag,
            is_lower=part.str.contains(r"^\p{Ll}") & ~is_tag,
        )
    )
    words = chunks.join(kinds.drop("part"), on="token", maintain_order="left_right")
    return words.drop("token").with_row_index("start")


def _parts(token: pl.Expr, gazetteer: Gazetteer) -> pl.Expr:
    """Part a hashtag at underscores and capitals or, if it has none, round a famous name."""
    tag = pl.when(token.str.starts_with("#")).then(token.str.slice(1))
    run_on = pl.when(tag.str.contains(r"^(?:[A-Za-z][a-z]{8,}|[A-Z]{9,})[0-9]*$")).then(tag)
    parted = run_on.str.to_lowercase().str.replace_many(
        gazetteer.famous, [f"_{key}_" for key in gazetteer.famous], leftmost=True
    )
    # The name must open or close the tag, and leave a word: not #comparison or #american.
    is_whole = parted.str.contains("^_|_[0-9]*$") & ~parted.str.contains("^[a-z]_|_[a-z]{1,2}$")
    parted = pl.when(is_whole).then(parted)
    return pl.coalesce(pl.coalesce(parted, tag).str.extract_all(_CAMEL_PART), pl.concat_list(token))


def _with_surroundings(words: pl.DataFrame) -> pl.DataFrame:
    word, is_plain = pl.col("word"), ~pl.col("is_tag")
    opens_text = neighbour(word, -1).is_null()
    ends_line = word.is_in(["\n", LINK]) | pl.col("is_tag") | opens_text
    is_name = pl.col("is_capitalised")
    return words.with_columns(
        # In "HELP US" the capitals are shouting.
        is_upper=pl.col("is_upper") & ~neighbour(pl.col("is_upper") & is_name, -1).fill_null(False),
        before=neighbour(word, -1),
        after=neighbour(word, 1),
        follows_name=(neighbour(is_name, -1) & is_plain).fill_null(False),
        precedes_name=(neighbour(is_name, 1) & is_plain).fill_null(False),
        precedes_comma=neighbour(word, 1).eq_missing(","),
        is_pinned=pl.when(word == PIN).then(True).when(ends_line).then(False).forward_fill(),
    )


def _spans(words: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return `start`, `stop` and `key` of every run of words that is a name."""
    runs = words.select("start", stop=pl.col("start") + 1, key="word")
    # The word after a text's last is null, which ends a run.
    following, tried = words["after"], [runs]
    while len(runs := _among(runs, gazetteer.openings)):
        runs = runs.with_columns(
            key=pl.col("key") + " " + following.gather(runs["stop"] - 1), stop=pl.col("stop") + 1
        ).drop_nulls("key")
        tried.append(runs)
    return _among(pl.concat(tried), gazetteer.names["key"])


def _among(runs: pl.DataFrame, sorted_keys: pl.Series) -> pl.DataFrame:
    """Return the runs whose key is one of these. Unlike a join, this is quick for a few texts."""
    distinct = runs["key"].unique()
    nearest = sorted_keys[sorted_keys.search_sorted(distinct, "left").clip(0, len(sorted_keys) - 1)]
    return runs.filter(pl.col("key").is_in(distinct.filter(distinct == nearest).implode()))


def _longest(spans: pl.DataFrame) -> pl.DataFrame:
    ordered = spans.sort("start", "stop", descending=[False, True])
    return ordered.filter(pl.col("stop") > pl.col("stop").cum_max().shift(fill_value=0))
