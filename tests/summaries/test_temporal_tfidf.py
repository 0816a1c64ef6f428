from math import log

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

from summaries.core.temporal_tfidf import digests, weights


def test_equation_one():
    # Two documents. The first term is in both, and the second in one.
    raw = np.array([3 * log(1 + 2 / 2), 1 * log(1 + 2 / 1)])
    found = weights(csr_array([[3.0, 1.0], [5.0, 0.0]])).toarray()
    assert found == pytest.approx(np.array([raw / np.hypot(*raw), [1, 0]]))


def test_each_frame_is_told_by_what_is_new_in_it_in_readable_words():
    frames = [
        ["الحريق في المصنع", "إخلاء بسبب الحريق", "إخلاء الحي من الحريق"],
        ["الحريق انتهى", "التحقيق في الحريق بدأ", "الشرطة تتولى التحقيق"],
    ]
    texts = pl.Series([text for frame in frames for text in frame])
    first, second = digests(texts, np.repeat([0, 1], 3), [0, 1], is_best=True)
    assert dict(first.terms) == {"إخلاء": 2, "الحريق": 3}
    assert second.terms == [("التحقيق", 2), ("الحريق", 2)]
    assert second.rows[0] == 4


def test_best_shows_a_copied_post_once():
    texts = pl.Series(["pier fire tonight"] * 3 + ["crews reach the pier", "lunch"])
    documents = np.array([0, 0, 0, 0, 1])
    assert digests(texts, documents, [0], is_best=False)[0].rows == [0, 1]
    assert sorted(digests(texts, documents, [0], is_best=True)[0].rows) == [0, 3]
