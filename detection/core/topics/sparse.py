"""Row-by-row operations on sparse matrices, each one pass over the stored cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def from_cells(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """Return how often each pair of a row and a column is given."""
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return csr_array((np.ones(len(rows), np.float32), cells), shape=shape)


def empty(rows: int, columns: int) -> csr_array:
    return csr_array((rows, columns), dtype=np.float32)


def by_cell(matrix: csr_array, row_values: NDArray[Any]) -> NDArray[Any]:
    """Return each cell's row's value."""
    return np.repeat(row_values, np.diff(matrix.indptr))


def rows_of(matrix: csr_array) -> Ints:
    return by_cell(matrix, np.arange(matrix.shape[0]))


def with_values(matrix: csr_array, values: NDArray[Any]) -> csr_array:
    cells = values.astype(np.float32, copy=False), matrix.indices, matrix.indptr
    return csr_array(cells, shape=matrix.shape)


def only(matrix: csr_array, kept: Flags) -> csr_array:
    cells = np.flatnonzero(kept)
    starts = np.searchsorted(cells, matrix.indptr).astype(np.int32)
    return csr_array((matrix.data[cells], matrix.indices[cells], starts), shape=matrix.shape)


def renumbered(matrix: csr_array, new_column: Ints, columns: int) -> csr_array:
    cells = matrix.data, new_column.take(matrix.indices).astype(np.int32, copy=False), matrix.indptr
    return csr_array(cells, shape=(matrix.shape[0], columns))


def row_sums(matrix: csr_array, values: NDArray[Any]) -> Floats:
    return _reduce(np.add, matrix, values, 0)


def row_best(matrix: csr_array, values: Floats) -> tuple[Ints, Floats]:
    """Return the column and the value of each row's highest cell: 0 and -inf if it has none."""
    highest = _reduce(np.maximum, matrix, values, -np.inf)
    cells = np.flatnonzero(values == by_cell(matrix, highest.astype(values.dtype)))
    columns = np.zeros(matrix.shape[0], np.int64)
    columns[np.searchsorted(matrix.indptr, cells, "right") - 1] = matrix.indices[cells]
    return columns, highest


def highest_cells(matrix: csr_array, values: Floats) -> Ints:
    """Return where the highest of each row's values is, or the first if several are."""
    highest = _reduce(np.maximum, matrix, values, -np.inf)
    cells = np.flatnonzero(values == by_cell(matrix, highest.astype(values.dtype)))
    starts = matrix.indptr[np.flatnonzero(np.diff(matrix.indptr))]
    return np.asarray(cells[np.searchsorted(cells, starts)])


def pooled(matrix: csr_array | csc_array, groups: Ints, how_many: int) -> csr_array:
    """Return the sum of each group's rows. A row of group -1 is left out.

    Going through columns leaves each row's cells in order, with those to be added side by side.
    """
    by_column = matrix.tocsc()
    rows = (groups % (how_many + 1)).astype(np.int32).take(by_column.indices)
    cells = by_column.data, rows, by_column.indptr
    sums = csc_array(cells, shape=(how_many + 1, matrix.shape[1])).tocsr()
    sums.sum_duplicates()
    sums.resize(how_many, matrix.shape[1])
    return sums


def _reduce(how: np.ufunc, matrix: csr_array, values: NDArray[Any], nothing: float) -> Floats:
    result = np.full(matrix.shape[0], nothing, np.float64)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result[filled] = how.reduceat(values, matrix.indptr[filled])
    return result
