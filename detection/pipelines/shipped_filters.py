"""The filters that come with the program. Run this module to train them again."""

from pathlib import Path

import polars as pl

from detection.core import shipped
from detection.core.filters import Filter
from detection.core.text.features import Recipe

ILLNESS, EVENT = "illness", "event"
RECIPES = {ILLNESS: [Recipe.ILLNESS], EVENT: [Recipe.GENERAL, Recipe.BAYES]}
_SCHEMA = {"text": pl.String, "keep": pl.Int8}


def examples(name: str) -> pl.DataFrame:
    """Return `text` and `keep` of the filter's model-labelled examples. A type's own has none."""
    paths = sorted(shipped.FILTERS.glob(f"{name}_*.csv")) if name in RECIPES else []
    rows = pl.read_csv(paths, schema=_SCHEMA) if paths else pl.DataFrame(schema=_SCHEMA)
    return rows.cast({"keep": pl.Boolean})


def weights(name: str, recipe: Recipe) -> bytes:
    """Return the filter as it is before any teaching. A type's own keeps every post."""
    return _path(name, recipe).read_bytes() if name in RECIPES else Filter(recipe).to_bytes()


def _path(name: str, recipe: Recipe) -> Path:
    return shipped.FILTERS / f"{name}.{recipe}.npz"


def _train_all() -> None:
    from detection.core.training import train

    for name, recipes in RECIPES.items():
        for recipe in recipes:
            _path(name, recipe).write_bytes(train(recipe, examples(name)).to_bytes())


if __name__ == "__main__":
    _train_all()
