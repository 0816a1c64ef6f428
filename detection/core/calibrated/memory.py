"""All that a watch has learned, as bytes: plain arrays, never a pickle."""

import io
from collections.abc import Iterator

import numpy as np

from detection.core.calibrated.watch import Watch

# Stored memories and scores are made again when this changes. Raise it with any change of model.
VERSION = 6


def dump(watch: Watch) -> bytes:
    data = io.BytesIO()
    arrays = {path: getattr(owner, name) for path, owner, name in _arrays(watch)}
    np.savez(data, allow_pickle=False, **arrays)
    return data.getvalue()


def restore(watch: Watch, data: bytes) -> None:
    with np.load(io.BytesIO(data)) as arrays:
        for path, owner, name in _arrays(watch):
            setattr(owner, name, arrays[path])


def _arrays(owner: object, prefix: str = "") -> Iterator[tuple[str, object, str]]:
    for name, value in vars(owner).items():
        if isinstance(value, np.ndarray):
            yield prefix + name, owner, name
        elif hasattr(value, "__dict__"):
            yield from _arrays(value, f"{prefix}{name}.")
