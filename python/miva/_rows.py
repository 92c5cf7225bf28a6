"""Paths and rows between Python and the C++."""

import datetime
import json
import math
import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

StrPath: TypeAlias = str | PathLike[str]
Rows: TypeAlias = Iterable[Mapping[str, Any]]
Table: TypeAlias = "StrPath | Rows | pandas.DataFrame"


def as_path(value: StrPath, name: str) -> Path:
    if not isinstance(value, str | PathLike) or value == "":
        given = "empty" if isinstance(value, str) else f"a {type(value).__name__}"
        raise TypeError(f"{name} is {given}; give the path of a file or folder")
    return Path(value).expanduser()


def optional_path(value: StrPath | None, name: str) -> Path | None:
    return None if value is None else as_path(value, name)


def named_paths(modalities: Mapping[str, StrPath] | None) -> dict[str, Path]:
    return {name: as_path(folder, f"modalities[{name!r}]") for name, folder in (modalities or {}).items()}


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
    if is_frame(table):
        named = [name for name in table.index.names if name is not None and name not in table.columns]
        table = (table.reset_index(named) if named else table).to_dict("records")
    rows = list(table)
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
