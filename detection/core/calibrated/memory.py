"""All that a watch has learned, as bytes: plain arrays, never a pickle."""

import io
import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from detection.core.calibrated.watch import Watch

# Stored memories and scores are made again when this changes. Raise it with any change of model.
VERSION = 10


def dump(watch: Watch) -> Iterator[tuple[str, bytes]]:
    """Yield each array under its name. Small areas' series are mostly empty, and so pack well."""
    for path, owner, name in _arrays(watch):
        data = io.BytesIO()
        np.save(data, getattr(owner, name), allow_pickle=False)
        yield path, zlib.compress(data.getbuffer(), level=1)


def restore(watch: Watch, dumped: Mapping[str, bytes | memoryview]) -> None:
    for path, owner, name in _arrays(watch):
        setattr(owner, name, np.load(io.BytesIO(zlib.decompress(dumped[path]))))


def _arrays(owner: object, prefix: str = "") -> Iterator[tuple[str, object, str]]:
    for name, value in vars(owner).items():
        if isinstance(value, np.ndarray):
            yield prefix + name, owner, name
        elif hasattr(value, "__dict__"):
            yield from _arrays(value, f"{prefix}{name}.")
