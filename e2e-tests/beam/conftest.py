import os
import re
import subprocess
from collections.abc import Iterator

import pytest

from questdb import Server


@pytest.fixture(scope="session")
def server() -> Iterator[Server]:
    path = os.environ["QWP_SERVER_CLASSPATH"]
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", path, "io.qwp.server.ServerCommand"]
    with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            addresses = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in process.stdout)
            yield Server(int(next(filter(None, addresses))[1]))
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def beam_on_loopback() -> Iterator[None]:
    """Keeps the servers of Beam's local runner off the network; it binds them to every address."""
    import grpc._server

    bind = grpc._server._Server.add_insecure_port
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            grpc._server._Server,
            "add_insecure_port",
            lambda self, address: bind(self, address.replace("[::]", "localhost")),
        )
        yield
