"""Every row of one sparse matrix against the rows of another, through dense tables.

A post shares some word with most topics, so their product is dense, and adding whole lines of a
table is several times quicker than a sparse product. A table has a line only for the terms that
are asked about, and holds a block of topics, so its size is bounded.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics import sparse
from detection.core.topics.sparse import Floats, Ints

TABLE_CELLS = 2**22


class Crossing:
    def __init__(self, posts: csr_array) -> None:
        is_held = np.zeros(posts.shape[1], bool)
        is_held[posts.indices] = True
        held = np.flatnonzero(is_held)
        # All the terms that no post holds share line 0, which is never read.
        self._lines = np.zeros(posts.shape[1], np.int32)
        self._lines[held] = np.arange(len(held)) + 1
        self._posts = sparse.renumbered(posts, self._lines, len(held) + 1)

    def products(self, topics: csr_array) -> Floats:
        """Return `posts @ topics.T`."""
        blocks = [self._posts @ table for _, table in self._tables(topics)]
        return np.hstack(blocks) if len(blocks) > 1 else blocks[0]

    def look_up(self, topics: csr_array, rows: Ints) -> Floats:
        """Return, for each term of each post, its value in the row given for that post."""
        rows, lines = sparse.by_cell(self._posts, rows), self._posts.indices
        values = np.zeros(len(rows), np.float32)
        # What is read for a row of a later block is replaced in that block's turn.
        for first, table in self._tables(topics):
            cells = lines * table.shape[1] + (rows - first)
            np.copyto(values, table.take(cells, mode="clip"), where=rows >= first)
        return values

    def _tables(self, topics: csr_array) -> Iterator[tuple[int, Floats]]:
        """Yield each block's first row, and its table of terms by topics."""
        height = self._posts.shape[1]
        width = max(TABLE_CELLS // height, 1)
        for first in range(0, topics.shape[0], width):
            starts = topics.indptr[first : first + width + 1]
            cells, size = slice(starts[0], starts[-1]), len(starts) - 1
            columns = np.repeat(np.arange(size), np.diff(starts))
            table = np.zeros(height * size, np.float32)
            table[self._lines.take(topics.indices[cells]) * size + columns] = topics.data[cells]
            yield first, table.reshape(height, size)
