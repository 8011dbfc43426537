"""Converts Python values to the options of the Java transforms."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import TypeAlias

from apache_beam.utils.timestamp import Timestamp

Names: TypeAlias = str | Sequence[str]
Columns: TypeAlias = str | Mapping[str, str]
Time: TypeAlias = str | datetime | Timestamp


def names(value: Names | None) -> list[str] | None:
    """Wraps a string in a list. Java splits it at commas, so it may hold several names."""
    if value is None:
        return None
    return [value] if isinstance(value, str) else list(value)


def columns(value: Columns | None) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return ", ".join(f'"{name}" {type_}' for name, type_ in value.items())


def time(value: Time | None) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, datetime):
        return value.isoformat()
    return str(value.to_rfc3339())


def millis(value: timedelta | None) -> int | None:
    return None if value is None else value // timedelta(milliseconds=1)
