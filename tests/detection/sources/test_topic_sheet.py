import pytest

from detection.core.errors import UserError
from detection.sources.keywords import read_keywords


def test_a_query_becomes_aliases_and_exceptions(write):
    sheet = '#;Topic;Alpha;Query\n1;Pox;0.025;mpox/monkeypox OR "covid-19" -"pox party" -game\n'
    (group,) = read_keywords(write(sheet))
    assert (group.event_type, group.name) == ("disease", "pox")
    assert group.aliases == ["mpox", "monkeypox", "covid-19", "-pox party", "-game"]


def test_a_query_that_needs_two_words_anywhere_is_refused(write):
    with pytest.raises(UserError, match=r"row 2: query .* has AND"):
        read_keywords(write("Topic,Query\nLassa,lassa AND fever\n"))
