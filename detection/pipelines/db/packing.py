"""Values as bytes, for another process: MessagePack, with frames and arrays in their own formats.

Unlike a pickle, what is unpacked can only be of the type that was asked for.
"""

import io
from typing import Any

import msgspec
import numpy as np
import polars as pl
from scipy import sparse

_FRAME, _ARRAY, _SPARSE = range(3)


def pack(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_to_extension)


def unpack(data: bytes, kind: Any) -> Any:
    return msgspec.msgpack.decode(
        data, type=kind, ext_hook=_from_extension, dec_hook=lambda _, value: value
    )


def _to_extension(value: Any) -> object:
    if isinstance(value, np.generic):
        return value.item()
    file = io.BytesIO()
    if isinstance(value, pl.DataFrame):
        # In the newest layout, a slice of strings keeps all that it was cut from.
        value.write_ipc(file, compat_level=pl.CompatLevel.oldest())
        return msgspec.msgpack.Ext(_FRAME, file.getvalue())
    if isinstance(value, np.ndarray):
        np.save(file, value, allow_pickle=False)
        return msgspec.msgpack.Ext(_ARRAY, file.getvalue())
    sparse.save_npz(file, value, compressed=False)
    return msgspec.msgpack.Ext(_SPARSE, file.getvalue())


def _from_extension(code: int, data: memoryview) -> Any:
    read = {_FRAME: pl.read_ipc, _ARRAY: np.load, _SPARSE: sparse.load_npz}[code]
    return read(io.BytesIO(data))
