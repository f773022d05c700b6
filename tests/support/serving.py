"""`hookbook serve` as a process, on a free port of loopback."""

import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress


class Served:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}/"
        self._direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(self, address):
        with self._direct.open(self.url + address, timeout=300) as reply:
            return reply.read().decode()


@contextmanager
def serving(root):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([sys.executable, "-m", "hookbook", "serve", "--port", str(port)], cwd=root)
    try:
        while server.poll() is None:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield Served(port)
    finally:
        server.terminate()
        server.wait()
