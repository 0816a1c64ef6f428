import numpy as np
import pytest
from scipy.sparse import csr_array

from detection.core.topics import crossing, sparse


def random_matrix(rng, rows):
    return (rng.integers(1, 4, (rows, 12)) * (rng.random((rows, 12)) < rng.random())).astype("f4")


@pytest.mark.parametrize("table_cells", [1, 40, 10_000])
def test_tables_of_any_size_agree_with_dense_arithmetic(monkeypatch, table_cells):
    monkeypatch.setattr(crossing, "TABLE_CELLS", table_cells)
    rng = np.random.default_rng(table_cells)
    for _ in range(30):
        posts, topics, rows = random_matrix(rng, 5), random_matrix(rng, 7), rng.integers(7, size=5)
        crossed = crossing.Crossing(csr_array(posts))
        assert (crossed.products(csr_array(topics)) == posts @ topics.T).all()
        assert (crossed.look_up(csr_array(topics), rows) == topics[rows][posts > 0]).all()


def test_pooled_rows_are_their_groups_sums_with_their_cells_in_order():
    rng = np.random.default_rng(0)
    for _ in range(30):
        posts, groups = random_matrix(rng, 9), rng.integers(-1, 4, size=9)
        sums = sparse.pooled(csr_array(posts), groups, 4)
        expected = np.array([posts[groups == group].sum(axis=0) for group in range(4)])
        assert (sums.toarray() == expected).all()
        assert sums.indices.tolist() == expected.nonzero()[1].tolist()


def test_the_first_of_a_rows_highest_cells_is_found_and_an_empty_row_has_none():
    matrix = csr_array(np.array([[1, 3, 3], [0, 0, 0], [0, 2, 5]], "f4"))
    assert sparse.highest_cells(matrix, matrix.data).tolist() == [1, 4]
