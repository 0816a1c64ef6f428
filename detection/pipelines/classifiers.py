"""Training filters from files of examples."""

from detection.core import filters, shipped
from detection.core.text.tokens import tokenise
from detection.models import Classifier
from detection.sources.examples import read_examples
from detection.sources.files import InputFile

SHIPPED_FILTERS = {"illness": InputFile(shipped.ILLNESS_EXAMPLES)}


def train_filter(examples_file: InputFile) -> filters.LinearFilter:
    examples = read_examples(examples_file)
    return filters.train(tokenise(examples["text"]), examples["keep"])


def store_classifier(examples_file: InputFile) -> Classifier:
    """Return the stored version that these examples give, adding it if it is new."""
    trained = train_filter(examples_file)
    return Classifier.objects.get_or_create(
        name=examples_file.path.name, weights=trained.weights, intercept=trained.intercept
    )[0]
