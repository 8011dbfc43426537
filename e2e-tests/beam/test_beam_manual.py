"""Runs the examples of the manual's page on Python and YAML, in order."""

import runpy
from pathlib import Path

import pytest
from apache_beam.yaml import main as beam_yaml

from questdb import ROOT, Server

pytestmark = pytest.mark.usefixtures("beam_on_loopback")

PAGE = "beam-python.md"


def test_the_python_examples(
    server: Server, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    for number, example in enumerate(server.examples(PAGE, "python")):
        script = tmp_path / f"example{number}.py"
        script.write_text(example)
        runpy.run_path(str(script), run_name="__main__")

    assert server.rows("SELECT sym, price, ts FROM trades") == [
        ["ETH-USD", 2615.54, "2026-01-05T09:00:00.000123Z"]
    ]
    assert server.rows("SELECT device, ts FROM readings") == [["d1", "2026-01-05T09:00:00.250000Z"]]
    printed = capsys.readouterr().out
    assert "ETH-USD 2615.54 2026-01-05T09:00:00.000123Z" in printed
    assert "cannot hold NaN" in printed


def test_the_yaml_examples(server: Server, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    for example in server.examples(PAGE, "yaml"):
        beam_yaml.run([f"--yaml_pipeline={example}"])

    assert server.rows("SELECT sym, bid, ts FROM quotes")[0] == [
        "ETH-USD",
        2615.5,
        "2026-01-05T09:00:00.000123456Z",
    ]
    assert server.rows("SELECT sym, bid, ts FROM high_quotes") == [
        ["BTC-USD", 39269.9, "2026-01-05T09:00:01.000000001Z"]
    ]
