"""Reading each text, and each word, once for many events.

A call into Polars costs the same for ten texts as for a few hundred, and events share most of
their baselines. So a caller that has several events in hand reads all their texts at once, within
`remembering`, and what each event then asks for is only looked up. No result depends on it.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from itertools import count
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

import numpy as np
import polars as pl

from detection.core.text.numbered import Numbered

P = ParamSpec("P")
Rows = TypeVar("Rows", pl.Series, pl.DataFrame, Numbered)

_MOST_CHUNKS = 8


class _Answers(Generic[Rows]):
    """What one function has said of each string."""

    def __init__(self) -> None:
        self._row_of: dict[str, int] = {}
        self._rows: Rows | None = None

    def to(self, strings: pl.Series, work: Callable[[pl.Series], Rows]) -> Rows:
        asked = strings.to_list()
        new = [string for string in dict.fromkeys(asked) if string not in self._row_of]
        if self._rows is None:
            self._rows = work(pl.Series(new, dtype=pl.String))
        elif new and isinstance(self._rows, Numbered):
            return work(strings)  # Joining two sets of numbers would cost more than it saves.
        elif new and not isinstance(self._rows, Numbered):
            self._rows = pl.concat([self._rows, work(pl.Series(new, dtype=pl.String))])
            if self._rows.n_chunks() > _MOST_CHUNKS:
                self._rows = self._rows.rechunk()
        self._row_of.update(zip(new, count(len(self._row_of)), strict=False))
        rows = np.fromiter(map(self._row_of.__getitem__, asked), np.int64, len(asked))
        if isinstance(self._rows, Numbered):
            taken: Any = self._rows.take(rows).in_order()
            return taken  # type: ignore[no-any-return]
        return self._rows[rows]


_memory = ContextVar[dict[Hashable, _Answers[Any]] | None]("memory", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Have this thread keep what `remembered` functions answer. All is forgotten at the end."""
    token = _memory.set({} if (outer := _memory.get()) is None else outer)
    try:
        yield
    finally:
        _memory.reset(token)


def remembered(
    function: Callable[Concatenate[pl.Series, P], Rows],
) -> Callable[Concatenate[pl.Series, P], Rows]:
    """Mark a function whose answer has a row for each string, which depends on no other string."""

    @wraps(function)
    def answer(strings: pl.Series, /, *args: P.args, **kwargs: P.kwargs) -> Rows:
        if (memory := _memory.get()) is None or strings.is_empty():
            return function(strings, *args, **kwargs)
        answers: _Answers[Rows] = memory.setdefault((function, *args, *kwargs.items()), _Answers())
        return answers.to(strings, lambda new: function(new, *args, **kwargs))

    return answer
