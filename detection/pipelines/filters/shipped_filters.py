"""The filters that come with the program. Run this module to train them again."""

from pathlib import Path

import polars as pl

from detection.core import shipped
from detection.core.filters.features import Recipe
from detection.core.filters.linear import Filter
from detection.core.languages import folders

ILLNESS, EVENT = "illness", "event"
RECIPES = {ILLNESS: [Recipe.ILLNESS], EVENT: [Recipe.EVENT, Recipe.BAYES]}
# The importance of an example in each way of padding it that a filter uses.
_PADDED_IMPORTANCE = {ILLNESS: [0.2, 0.2, 0.2], EVENT: [0.3]}


def examples(name: str, recipe: Recipe) -> pl.DataFrame:
    """Return `text`, `keep`, `importance` and `lang` of the examples. A type's own has none.

    Real posts stray from their subject. So, except for the paper's Naive Bayes, each example is
    also given among other lines, which do not change its label.
    """
    if name not in RECIPES:
        return pl.DataFrame(
            schema={"text": pl.String, "keep": pl.Boolean, "importance": pl.Float64}
        )
    codes = [code for code in folders.supported() if len(_written(name, code))]
    written = [_written(name, code) for code in codes]
    if recipe == Recipe.BAYES:
        return pl.concat(written)
    return pl.concat([*written, *(_padded(name, code) for code in codes)])


def _written(name: str, language: str) -> pl.DataFrame:
    return (
        folders.supported()[language]
        .examples(name)
        .with_columns(importance=1.0, lang=pl.lit(language))
    )


def _padded(name: str, language: str) -> pl.DataFrame:
    """Return each example with one line of chatter, with three, and with one and a dropped one."""
    written = _written(name, language)
    chatter = _written(EVENT, language).filter(~pl.col("keep"))["text"]
    dropped = written.filter(~pl.col("keep"))["text"]
    if chatter.is_empty() or dropped.is_empty():
        return written.clear()
    row, text = pl.int_range(pl.len()), pl.col("text")
    one, two, three, four = (pl.lit(chatter).gather(row * n % len(chatter)) for n in (1, 7, 11, 13))
    talk = pl.lit(dropped).gather(row % len(dropped))
    paddings = [one, text], [two, text, three, four], [text, talk, two]
    return pl.concat(
        written.with_columns(
            text=pl.when(row % 2 == 0)
            .then(pl.concat_str(lines, separator=". "))
            .otherwise(pl.concat_str(lines[::-1], separator=". ")),
            importance=importance,
        )
        for lines, importance in zip(paddings, _PADDED_IMPORTANCE[name], strict=False)
    )


def weights(name: str, recipe: Recipe) -> bytes:
    """Return the filter as it is before any teaching. A type's own keeps every post."""
    return _path(name, recipe).read_bytes() if name in RECIPES else Filter(recipe).to_bytes()


def _path(name: str, recipe: Recipe) -> Path:
    return shipped.FILTERS / f"{name}.{recipe}.npz"


def _train_all() -> None:
    from detection.core.filters.training import train

    for name, recipes in RECIPES.items():
        for recipe in recipes:
            _path(name, recipe).write_bytes(train(recipe, examples(name, recipe)).to_bytes())


if __name__ == "__main__":
    _train_all()
