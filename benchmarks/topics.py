"""Time clustering against river's TextClust: `python -m benchmarks.topics FILE...`.

Both start from raw text, with their libraries and word lists loaded, and are timed by CPU use.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import polars as pl
from river.cluster import TextClust
from river.feature_extraction import BagOfWords

from detection.core.text import arabic, english
from detection.core.topics.texts import cluster_texts
from detection.sources.files.input_file import InputFile
from detection.sources.gazetteer import world
from detection.sources.texts import read_texts

LONGER = 10


def posts_a_second(work: Callable[[pl.DataFrame], object], posts: pl.DataFrame) -> float:
    work(posts.head(100))
    started = time.process_time()
    work(posts)
    return len(posts) / (time.process_time() - started)


def ours(posts: pl.DataFrame) -> object:
    return cluster_texts(posts["text"], posts["created_at"], world())


def river(posts: pl.DataFrame) -> object:
    """TextClust with its defaults, learning from each post and then naming its cluster."""
    model = TextClust()
    words = BagOfWords(stop_words=set(english.STOP_WORDS | arabic.STOP_WORDS))
    labels = []
    for text in posts["text"]:
        bag = words.transform_one(text)
        model.learn_one(bag)
        labels.append(model.predict_one(bag))
    return labels


def lengthened(posts: pl.DataFrame) -> pl.DataFrame:
    """Return the stream ten times over, each time later and with its long words made new."""
    time_, text = pl.col("created_at"), pl.col("text")
    return pl.concat(
        posts.with_columns(
            time_ + (time_.max() - time_.min()) * turn,
            text.str.replace_all(
                r"\b(\p{Ll}{5}|\p{Lo}{5})", "${1}" + "xq"[turn % 2] * (turn // 2 + 1)
            )
            if turn
            else text,
        )
        for turn in range(LONGER)
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="tables with a text column")
    parser.add_argument("--river-posts", type=int, default=10_000, help="how many river takes")
    options = parser.parse_args(argv)
    print(f"{'posts/s':<34}{'river':>8}{'ours':>8}{'x river':>9}{'ours, 10 times as long':>24}")
    for path in options.files:
        posts = read_texts(InputFile(path), "created_at")
        theirs = posts_a_second(river, posts.head(options.river_posts))
        once, longer = (posts_a_second(ours, stream) for stream in (posts, lengthened(posts)))
        print(f"{path.name:<34}{theirs:>8,.0f}{once:>8,.0f}{once / theirs:>9.1f}{longer:>24,.0f}")


if __name__ == "__main__":
    main()
