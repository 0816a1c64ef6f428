"""A stream's state as bytes: plain arrays, never a pickle."""

import io
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics.stream import Stream
from detection.core.topics.terms import COLUMNS

_PARTS = ("data", "indices", "indptr")


def dump(stream: Stream) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, **_arrays(stream, "stream"))
    return file.getvalue()


def load(data: bytes | memoryview) -> Stream:
    with np.load(io.BytesIO(data)) as arrays:
        stream: Stream = _filled(Stream(), "stream", arrays)
    return stream


def _arrays(value: Any, name: str) -> dict[str, Any]:
    if isinstance(value, csr_array):
        return {f"{name}.{part}": getattr(value, part) for part in _PARTS}
    if not is_dataclass(value):
        return {name: value}
    parts = (_arrays(getattr(value, field.name), f"{name}.{field.name}") for field in fields(value))
    return {key: array for part in parts for key, array in part.items()}


def _filled(blank: Any, name: str, arrays: Any) -> Any:
    if isinstance(blank, csr_array):
        parts = tuple(arrays[f"{name}.{part}"] for part in _PARTS)
        return csr_array(parts, shape=(len(parts[-1]) - 1, COLUMNS))
    if isinstance(blank, np.ndarray):
        return arrays[name]
    if isinstance(blank, int | float):
        return arrays[name].item()
    names = (field.name for field in fields(blank))
    return replace(blank, **{n: _filled(getattr(blank, n), f"{name}.{n}", arrays) for n in names})
