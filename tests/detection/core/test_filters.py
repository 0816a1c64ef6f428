import polars as pl
import pytest

from detection.core import filters
from detection.core.text.tokens import tokenise
from detection.pipelines.classifiers import SHIPPED_FILTERS, train_filter


def test_a_score_is_the_weights_over_the_root_of_the_number_of_features():
    linear = filters.LinearFilter({"my": 1.0, "my head": 2.0, "news": -9.0}, intercept=-0.5)
    # "my head my" has the features: my, head, "my head", "head my".
    scores = linear.score(tokenise(pl.Series(["My head my", "", "news"])))
    assert scores.tolist() == pytest.approx([3 / 2 - 0.5, -0.5, -9.5])


def test_a_text_gets_exactly_the_same_score_wherever_it_stands():
    weights = {f"w{n}": 1 / n for n in range(1, 40)}
    tokens = tokenise(pl.Series([" ".join(weights)] * 200))
    assert len(set(filters.LinearFilter(weights, intercept=0).score(tokens))) == 1


def test_training_separates_its_examples():
    tokens = tokenise(
        pl.Series(["river over the road", "river is rising", "flood of mail", "a mail"])
    )
    keep = pl.Series([True, True, False, False])
    assert filters.keeps(filters.train(tokens, keep).score(tokens)).tolist() == keep.to_list()


@pytest.mark.parametrize("frame", ["I have {}", "I've got {} and I hate it", "my niece has {}"])
def test_the_shipped_filter_keeps_the_plainest_reports_of_any_symptom(frame):
    symptoms = ["a fever", "a cough", "a headache", "flu", "a rash", "the shakes", "earache"]
    tokens = tokenise(pl.Series([frame.format(symptom) for symptom in symptoms]))
    assert filters.keeps(train_filter(SHIPPED_FILTERS["illness"]).score(tokens)).all()


def test_the_shipped_filter_keeps_self_reports_and_drops_talk():
    reports = ["I've been in bed with flu since Monday", "my throat is so sore this morning"]
    talk = ["New study links flu to air travel https://example.org", "Cup fever grips the city"]
    scores = train_filter(SHIPPED_FILTERS["illness"]).score(tokenise(pl.Series(reports + talk)))
    assert filters.keeps(scores).tolist() == [True, True, False, False]
