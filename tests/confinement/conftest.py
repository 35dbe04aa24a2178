import os
import socket
import tempfile
from pathlib import Path

import pytest

from tests.support.tools import bare_pytest  # noqa: F401


@pytest.fixture
def outside():
    """A folder of the user's that is neither in the project nor in the temporary folder."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        os.chmod(name, 0o777)
        folder = Path(name).resolve()
        (folder / "kept.txt").write_text("kept")
        (folder / "kept.txt").chmod(0o666)
        yield folder


@pytest.fixture
def server():
    """Somebody else's server."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener
