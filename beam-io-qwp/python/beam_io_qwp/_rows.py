"""Converts between Python elements and the rows that the Java transforms exchange."""

import functools
import typing
from typing import Any

import apache_beam as beam
from apache_beam.typehints import schemas
from apache_beam.typehints.row_type import RowTypeConstraint


def for_java(elements: beam.PCollection) -> beam.PCollection:
    """Gives the elements Beam's row coder. Raises TypeError if Java could not decode them."""
    # Beam pickles a NamedTuple unless it is told that the class is a row.
    row_type = RowTypeConstraint.from_user_type(elements.element_type)
    if row_type is not None:
        elements = elements | "As rows" >> beam.Map(lambda row: row).with_output_types(row_type)
    elif not isinstance(elements.element_type, RowTypeConstraint):
        raise TypeError(
            f"WriteToQuestDB needs elements with a schema, but they are {elements.element_type}. "
            "Map them to beam.Row, or declare a NamedTuple with with_output_types()."
        )
    fields = schemas.schema_from_element_type(elements.element_type).fields
    pickled = [field.name for field in fields if schemas.PYTHON_ANY_URN in str(field.type)]
    if pickled:
        raise TypeError(
            f"The fields {pickled} have no type that Beam knows. Declare or convert them, as in "
            "float(x) or str(x), and use Beam's Timestamp in place of datetime."
        )
    return elements


def schema_message(row_class: type) -> bytes:
    return bytes(schemas.named_tuple_to_schema(row_class).SerializeToString())


def as_instances(rows: beam.PCollection, row_class: type) -> beam.PCollection:
    """Converts the named tuples that Beam generates to instances of the user's class."""
    instances = beam.Map(lambda row: _as_instance(row, row_class)).with_output_types(row_class)
    return rows | "As instances" >> instances


def _as_instance(row: tuple[Any, ...], row_class: type) -> object:
    return row_class(
        *(
            value if nested is None or value is None else _as_instance(value, nested)
            for value, nested in zip(row, _nested_classes(row_class), strict=True)
        )
    )


@functools.cache
def _nested_classes(row_class: type) -> list[type | None]:
    """Returns each field's NamedTuple class, looking through Optional, or else None."""
    return [_row_class(hint) for hint in typing.get_type_hints(row_class).values()]


def _row_class(hint: object) -> type | None:
    choices = typing.get_args(hint) if typing.get_origin(hint) is typing.Union else (hint,)
    return next((c for c in choices if isinstance(c, type) and issubclass(c, tuple)), None)
