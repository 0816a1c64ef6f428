"""Objects inside a table: JSON's own, and those that pandas prints into a cell."""

import ast
import json
import warnings
from typing import Any

import polars as pl

Object = dict[str, Any]

# `{'id': 7}`, `{"id": 7}`, `{}` or `Place(name='Leeds')`.
PRINTED = r"""^(?:\{\s*(?:["'}])|[A-Z]\w*\(\w+=)"""
_LEVELS = 6


def flat(one: Object, prefix: str = "", levels: int = _LEVELS) -> Object:
    """Name inner values as pandas does: `user.id`."""
    found: Object = {}
    for key, value in one.items():
        if isinstance(value, dict) and levels:
            found |= flat(value, f"{prefix}{key}.", levels - 1)
        else:
            found[prefix + key] = value
    return found


def inner_columns(cells: pl.Series) -> list[pl.Series]:
    """Return a column of text, such as `user.id`, for each value inside these cells' objects."""
    printed = cells.filter(cells.str.contains(PRINTED)).unique(maintain_order=True)
    if printed.is_empty():
        return []
    with warnings.catch_warnings(action="ignore"):  # Of unknown escapes.
        found = [flat(_parsed(cell), f"{cells.name}.") for cell in printed]
    rows = cells.replace_strict(printed, range(len(found)), default=None, return_dtype=pl.UInt32)
    keys = dict.fromkeys(key for one in found for key in one)
    return [
        pl.Series(key, [_text(one.get(key)) for one in found], pl.String).gather(rows)
        for key in list(keys)[:1_000]
    ]


def _parsed(cell: str) -> Object:
    try:
        value = json.loads(cell) if cell.startswith('{"') else _value(ast.parse(cell, mode="eval"))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return {}
    return value if isinstance(value, dict) else {}


def _value(node: ast.AST | None) -> object:
    """Like `ast.literal_eval`, it runs nothing, but it passes over a `datetime(...)` or `nan`."""
    match node:
        case ast.Expression(body=inner):
            return _value(inner)
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(_value, items))
        case ast.Dict(keys=keys, values=values):
            return {str(_value(k)): _value(v) for k, v in zip(keys, values, strict=True)}
        case ast.Call(keywords=named):
            return {str(one.arg): _value(one.value) for one in named}
    return None


def _text(value: object) -> str | None:
    return None if value is None else str(value).encode(errors="replace").decode()
