"""Runs the example of the manual's page on PyFlink."""

import runpy
from pathlib import Path

import pyflink
import pytest

from questdb import ROOT, Server


def test_the_example(
    server: Server,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    capsys: pytest.CaptureFixture[str],
) -> None:
    # PyFlink's own settings bind all but the REST endpoint to loopback.
    settings = (Path(pyflink.__file__).parent / "conf" / "config.yaml").read_text()
    loopback = settings.replace("\nrest:\n", "\nrest:\n  bind-address: localhost\n")
    (tmp_path / "config.yaml").write_text(loopback)
    monkeypatch.setenv("FLINK_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("FLINK_LOG_DIR", str(tmp_path))
    monkeypatch.chdir(ROOT)
    (example,) = server.examples("pyflink.md", "python")
    script = tmp_path / "example.py"
    script.write_text(example)

    runpy.run_path(str(script), run_name="__main__")

    assert server.rows("SELECT sym, price, ts FROM trades") == [
        ["ETH-USD", 2615.54, "2026-01-05T09:00:00.000123Z"],
        ["BTC-USD", 39269.98, "2026-01-05T09:00:01.000000Z"],
    ]
    assert "BTC-USD  39269.98" in capsys.readouterr().out
