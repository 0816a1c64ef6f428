import pytest

from tests.study import background, burst, news_on


@pytest.fixture
def event(study):
    """A flood in Leeds on 21 March 2021, with news, after an outage."""
    study.add_news(news_on(20))
    study.analyse(background([*range(5), *range(7, 24)]) + burst(20))
    return study.alarms()[0]
