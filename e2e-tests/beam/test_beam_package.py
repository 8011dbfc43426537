"""The Python package and the YAML provider, on Beam's own Python SDK."""

import ast
import inspect
import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from decimal import Decimal
from typing import Any, NamedTuple, Optional

import apache_beam as beam
import pytest
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms import window
from apache_beam.transforms.external import SchemaAwareExternalTransform
from apache_beam.typehints.schemas import named_fields_from_element_type
from apache_beam.utils.subprocess_server import SubprocessServer
from apache_beam.utils.timestamp import Timestamp
from apache_beam.yaml import main as beam_yaml
from beam_io_qwp import ReadFromQuestDB, WriteToQuestDB, _transforms

from questdb import ROOT, Server

pytestmark = pytest.mark.usefixtures("beam_on_loopback", "one_expansion_service")

LISTING = str(ROOT / "beam-io-qwp/expansion-service/target/providers.yaml")
NINE = 1767603600

# A column's type, a literal, and the value that Python gets.
EVERY_TYPE: dict[str, tuple[str, str, object]] = {
    "ts": ("TIMESTAMP", "'2026-01-05T09:00:00.000123Z'", Timestamp(NINE, 123)),
    "ns": ("TIMESTAMP_NS", "'2026-01-05T09:00:00.123456789Z'", "2026-01-05T09:00:00.123456789Z"),
    "day": ("DATE", "'1969-12-31T23:59:59.999Z'", Timestamp(micros=-1000)),
    "flag": ("BOOLEAN", "true", True),
    "b": ("BYTE", "-1", -1),
    "s": ("SHORT", "-2", -2),
    "i": ("INT", "-3", -3),
    "l": ("LONG", "-4", -4),
    "f": ("FLOAT", "1.5", 1.5),
    "d": ("DOUBLE", "2.5", 2.5),
    "c": ("CHAR", "'ż'", "ż"),
    "str": ("STRING", "'a'", "a"),
    "v": ("VARCHAR", "''", ""),
    "sym": ("SYMBOL", "'c'", "c"),
    "bin": ("BINARY", "from_base64('AAE=')", b"\0\1"),
    "u": ("UUID", "'00000000-0000-0001-0000-000000000002'", "00000000-0000-0001-0000-000000000002"),
    "h": ("LONG256", "0x1234", "0x1234"),
    "ip": ("IPV4", "'10.0.0.1'", "10.0.0.1"),
    "g": ("GEOHASH(4c)", "#u33d", "u33d"),
    "small": ("DECIMAL(4,1)", "-123.4m", Decimal("-123.4")),
    "wide": ("DECIMAL(76,2)", "9" * 50 + ".12m", "9" * 50 + ".12"),
    "a": ("DOUBLE[][]", "ARRAY[[1.0, NULL], [3.0, 4.0]]", [[1.0, None], [3.0, 4.0]]),
}


class Place(NamedTuple):
    lat: float
    lon: float


class Event(NamedTuple):
    id: int
    place: Optional[Place]
    tags: Mapping[str, str]
    ts: Timestamp


class Nanos(NamedTuple):
    ns: Optional[Timestamp]


class Dated(NamedTuple):
    at: datetime


@pytest.fixture(scope="module")
def one_expansion_service() -> Iterator[None]:
    with SubprocessServer.cache_subprocesses():
        yield


@pytest.fixture(scope="module")
def every_type(server: Server) -> str:
    columns = ", ".join(f"{name} {column[0]}" for name, column in EVERY_TYPE.items())
    for table in ("every_type", "python_copy", "yaml_copy"):
        server.execute(f"CREATE TABLE {table} ({columns}) TIMESTAMP(ts) PARTITION BY DAY WAL")
    server.execute(
        f"INSERT INTO every_type VALUES ({', '.join(c[1] for c in EVERY_TYPE.values())})"
    )
    server.execute("INSERT INTO every_type (ts) VALUES ('2026-01-06')")
    return f"SELECT {', '.join(EVERY_TYPE)}, base64(bin, 9) FROM "


def run_yaml(*transforms: dict[str, Any]) -> None:
    pipeline = {"type": "chain", "transforms": list(transforms)}
    spec = json.dumps({"pipeline": pipeline, "providers": [{"include": LISTING}]}, indent=1)
    beam_yaml.run([f"--yaml_pipeline={spec}"])


def test_python_reads_and_writes_every_type(server: Server, every_type: str) -> None:
    with beam.Pipeline() as pipeline:
        rows = pipeline | ReadFromQuestDB("every_type", url=server.url)
        _ = rows | WriteToQuestDB("python_copy", url=server.url)
        full = rows | beam.Filter(lambda row: row.flag) | beam.Map(lambda row: row._asdict())
        assert_that(full, equal_to([{name: column[2] for name, column in EVERY_TYPE.items()}]))

    assert server.rows(every_type + "python_copy") == server.rows(every_type + "every_type")


def test_yaml_reads_and_writes_every_type(server: Server, every_type: str) -> None:
    run_yaml(
        {"type": "ReadFromQuestDB", "config": {"url": server.url, "table": "every_type"}},
        {"type": "Filter", "config": {"language": "python", "keep": "ts > '2026'"}},
        {"type": "WriteToQuestDB", "config": {"url": server.url, "table": "yaml_copy"}},
    )

    assert server.rows(every_type + "yaml_copy") == server.rows(every_type + "every_type")


def test_nested_rows_come_back_as_the_class_that_was_written(server: Server) -> None:
    events = [
        Event(1, Place(1.5, -2.5), {"site": "a"}, Timestamp(NINE, 1)),
        Event(2, None, {}, Timestamp(NINE, 2)),
        Event(3, None, {}, Timestamp(NINE, 3)),
    ]
    with beam.Pipeline() as pipeline:
        _ = (
            pipeline
            | beam.Create(events).with_output_types(Event)
            | beam.WindowInto(window.FixedWindows(60))
            | WriteToQuestDB("events", url=server.url, primary_key=["id", "ts"])
        )
    with beam.Pipeline() as pipeline:
        end = datetime(2026, 1, 5, 9, 0, 0, 3, tzinfo=timezone.utc)
        rows = pipeline | ReadFromQuestDB("events", url=server.url, schema=Event, end_time=end)
        assert_that(rows | beam.Map(repr), equal_to([repr(event) for event in events[:2]]))


def test_a_time_that_its_field_cannot_hold_fails_clearly(server: Server, every_type: str) -> None:
    with pytest.raises(Exception, match="is finer than the field"), beam.Pipeline() as pipeline:
        _ = pipeline | ReadFromQuestDB("every_type", url=server.url, schema=Nanos)


def test_a_column_that_python_cannot_name_asks_for_an_alias(server: Server) -> None:
    with pytest.raises(ValueError, match="Give that column an alias"):
        _ = beam.Pipeline() | ReadFromQuestDB(query="SELECT count() FROM tables()", url=server.url)


def test_a_field_that_python_would_pickle_is_refused(server: Server) -> None:
    with pytest.raises(Exception, match="Timestamp in place of datetime"), beam.Pipeline() as p:
        rows = p | beam.Create([Dated(datetime(2026, 1, 5))]).with_output_types(Dated)
        _ = rows | WriteToQuestDB("dated", url=server.url)


def test_yaml_takes_the_event_time_and_names_as_a_list_or_as_text(server: Server) -> None:
    row = {"a": "x", "b": "y", "sym": "z", "at": NINE}
    config = {"url": server.url, "table": "timed"}
    run_yaml(
        {"type": "Create", "config": {"elements": [row, row]}},
        {"type": "AssignTimestamps", "config": {"language": "python", "timestamp": "at"}},
        {"type": "WindowInto", "windowing": {"type": "fixed", "size": "60s"}},
        {
            "type": "WriteToQuestDB",
            "config": config | {"symbol_columns": ["a", "b"], "indexed_columns": "sym"},
        },
    )

    assert server.rows("SELECT typeOf(a), typeOf(b), typeOf(sym), timestamp FROM timed") == 2 * [
        ["SYMBOL", "SYMBOL", "SYMBOL", "2026-01-05T09:00:00.000000Z"]
    ]


def test_a_read_with_a_schema_is_built_without_the_server() -> None:
    read = ReadFromQuestDB("t", url="ws::addr=127.0.0.1:1;", schema={"s": "SYMBOL", "ts": "DATE"})

    fields = named_fields_from_element_type((beam.Pipeline() | read).element_type)

    assert fields == [("s", Optional[str]), ("ts", Optional[Timestamp])]


@pytest.mark.parametrize(
    ("transform", "name"), [(ReadFromQuestDB, "qwp_read"), (WriteToQuestDB, "qwp_write")]
)
def test_the_package_passes_every_option_of_the_jar(transform: type, name: str) -> None:
    offered = SchemaAwareExternalTransform.discover_config(_transforms._bundled_service(), name)
    options = next(
        n for n in ast.walk(ast.parse(inspect.getsource(transform))) if isinstance(n, ast.Dict)
    )

    assert {ast.literal_eval(key) for key in options.keys if key} == set(
        offered.configuration_schema._fields
    )
