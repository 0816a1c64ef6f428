import pytest


@pytest.fixture
def watching(study):
    """One keyword group loads sooner than the shipped ones."""
    study.watch()
    return study
