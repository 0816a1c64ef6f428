"""The filters that come with the program. Run this module to train them again."""

from pathlib import Path

import polars as pl

from detection.core import shipped
from detection.core.filters.features import Recipe
from detection.core.filters.linear import Filter
from detection.core.languages import folders

ILLNESS, EVENT = "illness", "event"
RECIPES = {ILLNESS: [Recipe.ILLNESS], EVENT: [Recipe.EVENT, Recipe.BAYES]}
_WITH_CHATTER_IMPORTANCE = 0.3


def examples(name: str, recipe: Recipe) -> pl.DataFrame:
    """Return `text`, `keep` and `importance` of model-labelled examples. A type's own has none.

    Real posts stray from their subject. So, except for the paper's Naive Bayes, each example is
    also given with a line of chatter before or after it, which does not change its label.
    """
    if name not in RECIPES:
        return pl.DataFrame(
            schema={"text": pl.String, "keep": pl.Boolean, "importance": pl.Float64}
        )
    codes = [code for code in folders.supported() if len(_written(name, code))]
    written = [_written(name, code) for code in codes]
    if recipe == Recipe.BAYES:
        return pl.concat(written)
    return pl.concat([*written, *map(_with_chatter, written, codes)])


def _written(name: str, language: str) -> pl.DataFrame:
    return folders.supported()[language].examples(name).with_columns(importance=1.0)


def _with_chatter(written: pl.DataFrame, language: str) -> pl.DataFrame:
    chatter = _written(EVENT, language).filter(~pl.col("keep"))["text"]
    row, text = pl.int_range(pl.len()), pl.col("text")
    aside = pl.lit(chatter).gather(row % len(chatter))
    joined = pl.when(row % 2 == 0).then(aside + ". " + text).otherwise(text + ". " + aside)
    return written.with_columns(text=joined, importance=_WITH_CHATTER_IMPORTANCE)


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
