import polars as pl
import pytest
from django.db import DataError, transaction

from detection.pipelines.db import bulk

pytestmark = pytest.mark.django_db


def numbers(expression, count):
    query = f"SELECT {expression} FROM generate_series(1, %(count)s) n"
    return bulk.read(query, {"count": count}, {"n": pl.Int64})["n"].to_list()


@pytest.mark.parametrize("count", [0, 1, 50_000])
def test_every_row_arrives_and_the_connection_can_be_used_again(count):
    assert numbers("n", count) == list(range(1, count + 1))
    assert numbers("n", 1) == [1]


@pytest.mark.parametrize("failing_row", [1, 3, 40_000])
def test_a_query_that_fails_part_way_raises_and_gives_no_rows(failing_row):
    with pytest.raises(DataError, match="division by zero"), transaction.atomic():
        numbers(f"1 / (n - {failing_row})", 50_000)
    assert numbers("n", 1) == [1]
