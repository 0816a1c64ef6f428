"""Keyed hashes by which an erased post is known in another export, or in a retweet or quote.

Erasures are stored as these hashes, so no recipe here may change. That is why they do not rest
on the tokeniser, which may.
"""

import polars as pl

from detection.core import identity

# A retweet that is cut at 140 characters still has so many letters, even beside a link.
_OPENING_LETTERS = 60
# Anyone may write fewer, such as "Good morning", so those alone do not say whose a retweet is.
_TELLING_LETTERS = 25
_NOT_LETTERS = r"https?://\S*|&(?:amp;)*#?\w+;|\\n|[^\p{L}\p{N}]"
_QUOTE = r"(?-u:\b)[RQM]T @\w+:\s"
_MINUTE = pl.col("created_at").dt.epoch("s") // 60
_LONG_ID = r"^[0-9]{15,}$"


def opening(text: pl.Expr) -> pl.Expr:
    """Return the first letters and digits, which exports that cut or escape a text agree on."""
    folded = text.str.head(400).str.normalize("NFKC").str.to_lowercase()
    letters = folded.str.replace_all(_NOT_LETTERS, "").str.head(_OPENING_LETTERS)
    return pl.when(letters != "").then(letters).otherwise(text)


def spellings(names: pl.Series, key: bytes) -> pl.DataFrame:
    """Return `name` and the `author` hash of each: as it is, in lower case, with or without @."""
    name = pl.col("name")
    bare = name.str.strip_prefix("@")
    forms = name, bare, "@" + bare, bare.str.to_lowercase(), "@" + bare.str.to_lowercase()
    distinct = names.drop_nulls().unique().to_frame("name")
    spelt = pl.concat(distinct.select(name, author=form) for form in forms).unique()
    return spelt.with_columns(author=identity.keyed_hash(spelt["author"], key))


def left_by(posts: pl.DataFrame, key: bytes) -> pl.Series:
    """Return the fingerprints to keep of erased posts. A retweet's words are someone else's."""
    posts = _described(posts)
    own_words = (pl.when(~pl.col("is_retweet")).then(words) for words in _of_words())
    prints = _hashed(posts, key, *_of_post(pl.col("is_named")), *own_words)["digest"]
    return pl.concat([prints, of_minutes(posts, key)])


def of_minutes(posts: pl.DataFrame, key: bytes) -> pl.Series:
    """Return a fingerprint of each post's minute. It is cheap, and rules most posts out."""
    minutes = posts.select(_MINUTE).to_series()
    distinct = minutes.unique()
    hashes = identity.keyed_hash("minute " + distinct.cast(pl.String), key)
    return minutes.replace_strict(distinct, hashes, return_dtype=pl.Int64)


def has_rounded_id() -> pl.Expr:
    """Such a post can be known at any time, and not only in its minute."""
    return pl.col("external_id").str.contains(_LONG_ID) & ~identity.is_unique(pl.col("external_id"))


def of_posts(posts: pl.DataFrame, key: bytes) -> pl.DataFrame:
    """Return `id` and each `digest` that another export of these posts would have left.

    Two posts that both have a network's id are told apart by it: one may be the other's edit.
    """
    named_too = _of_post(pl.when(~pl.col("is_named")).then(True))[0]
    return _hashed(_described(posts), key, *_of_post(pl.lit(False)), named_too)


def quotes(posts: pl.DataFrame) -> pl.DataFrame:
    """Return `id`, `handle`, `text` and `words` of what each retweet or quote passes on.

    "RT @ann: RT @bob: hello" passes on both people's words. A boost names nobody.
    """
    posts = posts.filter(pl.col("is_retweet") | pl.col("text").str.contains("T @", literal=True))
    text = pl.col("text")
    marked = posts.select(
        "id",
        pl.when(text.str.contains(r"^'?RT @\w+ "))
        .then(text.str.replace(r"^'?(RT @\w+) ", "$1: "))
        .otherwise(text)
        .alias("text"),
    )
    last = marked.filter(text.str.count_matches(_QUOTE) > 1).with_columns(
        text.str.replace(f"(?s)^.*({_QUOTE})", "$1")
    )
    found = (
        pl.concat([marked, last])
        .select(
            "id",
            handle=text.str.extract(_QUOTE, 0).str.slice(len("RT @")).str.head(-len(": ")),
            text=text.str.replace(f"(?s)^.*?{_QUOTE}", ""),
        )
        .drop_nulls()
    )
    boosts = posts.filter("is_retweet").join(found, on="id", how="anti").select("id", "text")
    found = pl.concat([found, boosts], how="diagonal")
    return found.with_columns(words=opening(pl.col("text")))


def of_quotes(quoted: pl.DataFrame, key: bytes, *, by_author: bool) -> pl.DataFrame:
    """Return `id` and the `digest` that the original would have left, with or without `author`."""
    return _hashed(quoted, key, _of_words()[0 if by_author else 1])


def _described(posts: pl.DataFrame) -> pl.DataFrame:
    name = pl.col("external_id")
    is_named = identity.is_unique(name) & ~name.str.starts_with("p")
    return posts.with_columns(words=opening(pl.col("text")), is_named=is_named)


def _of_post(is_named: pl.Expr) -> list[pl.Expr]:
    """A post is its sender, minute and words; or an id that others may share, and either of those.

    Spreadsheets drop seconds and round long ids. A short id may be a row's number.
    """
    name, minute = pl.col("external_id"), _MINUTE
    where = (pl.col("lon", "lat") * 1e3).round().cast(pl.Int64)
    sender = pl.coalesce(pl.col("author").cast(pl.String), _joined("at", where), pl.lit(""))
    shared_id = pl.when(~pl.col("is_named")).then(
        pl.when(name.str.contains(_LONG_ID)).then(name).otherwise(_joined("row", name, minute))
    )
    return [
        _joined("sent", is_named, sender, minute, pl.col("words")),
        _joined("id and words", shared_id, pl.col("words")),
        _joined("id and author", shared_id, pl.col("author")),
    ]


def _of_words() -> list[pl.Expr]:
    words = pl.col("words")
    telling = pl.when(words.str.len_chars() >= _TELLING_LETTERS).then(words)
    return [_joined("author and words", pl.col("author"), words), _joined("words", telling)]


def _joined(kind: str, *parts: pl.Expr) -> pl.Expr:
    """Null if any part is."""
    return pl.concat_str(pl.lit(kind), *(part.cast(pl.String) for part in parts), separator="\x1f")


def _hashed(rows: pl.DataFrame, key: bytes, *recipes: pl.Expr) -> pl.DataFrame:
    texts = pl.concat(rows.select("id", digest=recipe) for recipe in recipes).drop_nulls()
    return texts.with_columns(digest=identity.keyed_hash(texts["digest"], key))
