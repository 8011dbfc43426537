"""The transforms. The manual's page on Python and YAML describes each option."""

from datetime import timedelta
from pathlib import Path
from typing import Literal, TypeAlias

import apache_beam as beam
from apache_beam.transforms.external import JavaJarExpansionService, SchemaAwareExternalTransform
from apache_beam.typehints.schemas import LogicalType, MicrosInstant
from apache_beam.utils.timestamp import Timestamp

from beam_io_qwp import _options, _rows
from beam_io_qwp._options import Columns, Names, Time

Service: TypeAlias = str | JavaJarExpansionService


class _QuestDBTransform(beam.PTransform):
    def __init__(self, name: str, service: Service | None, options: dict[str, object]) -> None:
        super().__init__()
        self._identifier = f"beam:schematransform:io.qwp:{name}:v1"
        self._service = service
        self._options = {key: value for key, value in options.items() if value is not None}

    def _in_java(self, source: beam.pvalue.PValue) -> beam.PCollection:
        return source | SchemaAwareExternalTransform(
            self._identifier,
            self._service or _bundled_service(),
            rearrange_based_on_discovery=True,
            **self._options,
        )


class ReadFromQuestDB(_QuestDBTransform):
    """Reads a table or a query as named tuples, or follows a table as it grows.

    A TIMESTAMP or a DATE is a ``Timestamp``. A TIMESTAMP_NS is ISO 8601 text, because Beam's
    ``Timestamp`` holds only microseconds.

    Args:
        table: The table or view. Give either this or ``query``.
        url: A connect string such as ``ws::addr=localhost:9000;``. By default QDB_CLIENT_CONF.
        schema: The columns to read and their types: a ``NamedTuple`` class, whose instances are
            emitted, or QuestDB's types by column. Without it, the server is asked for them while
            the pipeline is built.
        time_format: ``text`` gives every time as ISO 8601 text.
        expansion_service: A service to use in place of the jar in this package.
    """

    def __init__(
        self,
        table: str | None = None,
        *,
        url: str | None = None,
        query: str | None = None,
        columns: Names | None = None,
        schema: type | Columns | None = None,
        time_format: Literal["timestamp", "text"] = "timestamp",
        filter: str | None = None,
        timestamp_column: str | None = None,
        start_time: Time | None = None,
        end_time: Time | None = None,
        splits: int | None = None,
        continuous: bool = False,
        start_at_latest: bool = False,
        lateness: timedelta | None = None,
        poll_interval: timedelta | None = None,
        count_late_rows: bool = False,
        reread_late_rows: bool = False,
        changelog_mode: Literal["insert-only", "upsert"] | None = None,
        key: Names | None = None,
        recent_rows: int | None = None,
        clock_skew: timedelta | None = None,
        lossy_values: Names | None = None,
        username: str | None = None,
        password: str | None = None,
        token: str | None = None,
        expansion_service: Service | None = None,
    ) -> None:
        self._row_class = schema if isinstance(schema, type) else None
        super().__init__(
            "qwp_read",
            expansion_service,
            {
                "table": table,
                "url": url,
                "query": query,
                "columns": _options.names(columns),
                "schema": None if isinstance(schema, type) else _options.columns(schema),
                "beam_schema": _rows.schema_message(schema) if isinstance(schema, type) else None,
                "time_format": time_format,
                "filter": filter,
                "timestamp_column": timestamp_column,
                "start_time": _options.time(start_time),
                "end_time": _options.time(end_time),
                "splits": splits,
                "continuous": continuous,
                "start_at_latest": start_at_latest,
                "lateness_millis": _options.millis(lateness),
                "poll_interval_millis": _options.millis(poll_interval),
                "count_late_rows": count_late_rows,
                "reread_late_rows": reread_late_rows,
                "changelog_mode": changelog_mode,
                "key": _options.names(key),
                "recent_rows": recent_rows,
                "clock_skew_millis": _options.millis(clock_skew),
                "lossy_values": _options.names(lossy_values),
                "username": username,
                "password": password,
                "token": token,
            },
        )

    def expand(self, source: beam.pvalue.PBegin) -> beam.PCollection:
        keeps_micros = isinstance(LogicalType.from_typing(Timestamp), MicrosInstant)
        if self._options["time_format"] == "timestamp" and not keeps_micros:
            raise ValueError(
                "This program has registered MillisInstant for Timestamp, which would cut "
                "QuestDB's times to milliseconds. Pass time_format='text'."
            )
        try:
            rows = self._in_java(source)
        except ValueError as error:
            if "field names" not in str(error).lower():
                raise
            raise ValueError(f"{error}. Give that column an alias in a query.") from error
        return rows if self._row_class is None else _rows.as_instances(rows, self._row_class)


class WriteToQuestDB(_QuestDBTransform):
    """Writes rows that have a schema, each exactly once. It creates tables and adds columns.

    Args:
        table: The table.
        url: A connect string such as ``ws::addr=localhost:9000;``. By default QDB_CLIENT_CONF.
        timestamp_column: The field that gives the designated timestamp: a ``Timestamp``, ISO 8601
            text, or a number of ``timestamp_unit`` since 1970. Rows that have no time field get
            their event time.
        failed_rows: Returns the rows that cannot be stored, which otherwise fail the pipeline.
            Each has the fields ``failed_row``, ``error_message``, ``table`` and ``json``.
        expansion_service: A service to use in place of the jar in this package.
    """

    def __init__(
        self,
        table: str,
        *,
        url: str | None = None,
        timestamp_column: str | None = None,
        timestamp_unit: Literal["s", "ms", "us", "ns"] | None = None,
        time_zone: str | None = None,
        primary_key: Names | None = None,
        symbol_columns: Names | None = None,
        indexed_columns: Names | None = None,
        expand_columns: Names | None = None,
        max_columns: int | None = None,
        column_types: Columns | None = None,
        partition_by: str | None = None,
        ttl: str | None = None,
        symbol_capacity: int | None = None,
        at_least_once: bool = False,
        requires_stable_input: bool = False,
        failed_rows: bool = False,
        dead_letter_table: str | None = None,
        commit_timeout: timedelta | None = None,
        lossy_values: Names | None = None,
        username: str | None = None,
        password: str | None = None,
        token: str | None = None,
        expansion_service: Service | None = None,
    ) -> None:
        super().__init__(
            "qwp_write",
            expansion_service,
            {
                "table": table,
                "url": url,
                "timestamp_column": timestamp_column,
                "timestamp_unit": timestamp_unit,
                "time_zone": time_zone,
                "primary_key": _options.names(primary_key),
                "symbol_columns": _options.names(symbol_columns),
                "indexed_columns": _options.names(indexed_columns),
                "expand_columns": _options.names(expand_columns),
                "max_columns": max_columns,
                "column_types": _options.columns(column_types),
                "partition_by": partition_by,
                "ttl": ttl,
                "symbol_capacity": symbol_capacity,
                "at_least_once": at_least_once,
                "requires_stable_input": requires_stable_input,
                "error_handling": {"output": "failed_rows"} if failed_rows else None,
                "dead_letter_table": dead_letter_table,
                "commit_timeout_millis": _options.millis(commit_timeout),
                "lossy_values": _options.names(lossy_values),
                "username": username,
                "password": password,
                "token": token,
            },
        )

    def expand(self, source: beam.PCollection) -> beam.PCollection:
        return self._in_java(_rows.for_java(source))


def _bundled_service() -> JavaJarExpansionService:
    jars = list(Path(__file__).parent.glob("*.jar"))
    if len(jars) != 1:
        raise FileNotFoundError(
            f"Expected one jar beside {__file__}, but found {len(jars)}. Install the package from "
            "beam-io-qwp/expansion-service/target/python after a clean build."
        )
    return JavaJarExpansionService(str(jars[0]))
