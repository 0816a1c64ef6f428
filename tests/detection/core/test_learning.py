import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from detection.core.filters import labelling, learning
from detection.core.filters.features import Recipe
from detection.core.filters.labelling import Marks, Trial
from detection.core.filters.linear import Filter, keeps
from detection.core.text.tokens import tokenise
from detection.pipelines.filters import shipped_filters

NO_EXAMPLES = shipped_filters.examples("own-weather", Recipe.GENERAL)
UNTAUGHT = Filter(Recipe.GENERAL)


def posts(*rows):
    frame = pl.DataFrame(rows, schema={"text": pl.String, "keep": pl.Boolean}, orient="row")
    return frame.with_columns(is_private=False)


def test_the_doubtful_come_first_every_fifth_is_random_and_copies_come_once():
    scores = np.array([3, -0.1, 0.2, 0.2, -0.3, 0.4, 0.5])
    digests = np.array([1, 7, 6, 6, 5, 4, 3])
    assert labelling.most_informative(scores, digests, 0, 9) == [1, 2, 4, 5, 0, 6]
    assert labelling.most_informative(scores, digests, 4, 1) == [0]


def test_copies_share_a_digest():
    texts = ["Flu again @a https://example.org/1", "flu again @b https://example.org/2", "flu"]
    first, copy, other = map(labelling.digest, texts)
    assert first == copy != other


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    kept, truth = np.array(pairs).T
    assert Marks.of(kept, truth).macro_f1 == pytest.approx(f1_score(truth, kept, average="macro"))


@pytest.mark.parametrize(
    ("gained", "lost", "outcome"),
    # Exact two-sided binomial: 6 to 0 has p = 0.031, 5 to 0 has 0.063, 12 to 6 has 0.24.
    [(6, 0, "better"), (0, 6, "worse"), (5, 0, "unclear"), (12, 6, "unclear"), (0, 0, "unclear")],
)
def test_a_small_lead_is_not_called_better(gained, lost, outcome):
    trial = Trial(Marks(gained, lost, 0, 0), Marks(lost, gained, 0, 0), gained + lost)
    assert trial.outcome == outcome


def test_labels_that_only_memory_could_get_right_score_as_chance():
    rng = np.random.default_rng(0)
    labels = posts(*((f"word{n}", bool(rng.integers(2))) for n in range(100)))
    trained, trial = learning.retrain(UNTAUGHT, NO_EXAMPLES, labels, np.ones(100, bool))
    assert keeps(trained.score(tokenise(labels["text"]))).tolist() == labels["keep"].to_list()
    assert trial.labels == 100
    assert trial.new.right < 65


def test_the_cascade_learns_words_that_stand_beside_known_ones():
    labelled = [("alpha", True), ("omega", False)]
    unlabelled = [("alpha zork", None), ("omega quux", None), *((f"w{n}", None) for n in range(18))]
    learner = learning.Learner(Recipe.GENERAL, NO_EXAMPLES, posts(*labelled, *unlabelled))
    zork, quux = learner.fit(np.arange(22) < 2).score(tokenise(pl.Series(["zork", "quux"])))
    assert zork > 0 > quux


def test_a_rehearsal_scores_only_what_it_never_offered():
    rows = [(f"{'river' if n % 2 else 'inbox'} flooded w{n}", bool(n % 2)) for n in range(80)]
    before, after = learning.rehearse(UNTAUGHT, NO_EXAMPLES, posts(*rows).drop("is_private"), 60)
    assert (after.right, after.wrong) == (20, 0)
    assert before.right + before.wrongly_kept == 20 > before.right
