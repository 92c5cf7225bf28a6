"""Rows between Python's tables and the C++."""

import datetime
import json
import math
import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

StrPath: TypeAlias = str | PathLike[str]
Rows: TypeAlias = Iterable[Mapping[str, Any]]
Table: TypeAlias = "StrPath | Rows | pandas.DataFrame"


def is_frame(table: object) -> bool:
    return "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame)


def plain_value(value: Any) -> Any:
    """As JSON can hold it. NaN and pandas' own missing values become None."""
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() else value  # pandas makes a column of numbers with a gap into floats
    pandas = sys.modules.get("pandas")
    return None if pandas and (value is pandas.NA or value is pandas.NaT) else value


def plain_rows(table: Any) -> list[dict[str, Any]]:
    rows = list(table.to_dict("records") if is_frame(table) else table)
    for row in rows:
        if not isinstance(row, Mapping):
            raise TypeError(f"expected a path, a DataFrame or a list of dicts, and got a row that is {row!r}")
    return [{str(key): plain_value(value) for key, value in row.items()} for row in rows]


def json_lines(table: Any) -> str:
    return "\n".join(json.dumps(row, default=str) for row in plain_rows(table))


def typed_predictions(header: list[str], cells: list[str]) -> dict[str, Any]:
    """A row of the predictions CSV, with numbers for the probabilities and booleans for the strategies."""
    row: dict[str, Any] = dict(zip(header, cells, strict=True))
    for column in header:
        if column.startswith("p_"):
            row[column] = float(row[column])
        elif column.startswith("pred_") and column not in ("pred_veracity", "pred_reasoning"):
            row[column] = row[column] == "TRUE"
    return row
