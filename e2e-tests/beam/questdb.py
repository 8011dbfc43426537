"""Queries the test server over HTTP, and extracts the manual's examples."""

import json
import re
import time
import urllib.parse
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Server:
    port: int

    @property
    def url(self) -> str:
        return f"ws::addr=127.0.0.1:{self.port};"

    def execute(self, sql: str) -> list[list[Any]]:
        query = urllib.parse.urlencode({"query": sql})
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.port}/exec?{query}") as reply:
            rows: list[list[Any]] = json.load(reply).get("dataset", [])
            return rows

    def rows(self, sql: str) -> list[list[Any]]:
        """Runs a query that sees every acknowledged write."""
        deadline = time.monotonic() + 60
        while self.execute("SELECT name FROM wal_tables() WHERE writerTxn < sequencerTxn"):
            assert time.monotonic() < deadline, "the server does not apply its WAL"
            time.sleep(0.02)
        return self.execute(sql)

    def examples(self, page: str, language: str) -> list[str]:
        """Returns a page's code blocks, with this server's address in place of the example's."""
        text = (ROOT / "docs" / page).read_text().replace("ws::addr=localhost:9000;", self.url)
        return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
