"""deploy/nginx.conf in front of real app processes on loopback. The load benchmark uses it too."""

import contextlib
import shutil
import socket
import socketserver
import struct
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from regress_lab.locations import APP_FOLDER
from tests.browser import driving

DEPLOY = APP_FOLDER / "deploy"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextlib.contextmanager
def name_server(addresses):
    """Stands in for Docker's DNS, and gives `addresses()` for any name. Yields its port."""

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            query, back = self.request
            found = [socket.inet_aton(each) for each in addresses()]
            header = query[:2] + struct.pack("!5H", 0x8180, 1, len(found), 0, 0)
            records = [struct.pack("!3HIH4s", 0xC00C, 1, 1, 600, 4, each) for each in found]
            back.sendto(b"".join([header, query[12:], *records]), self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextlib.contextmanager
def nginx(app_port, addresses):
    """Yield the address of the proxy, whose configuration has only its addresses changed."""
    with name_server(addresses) as dns_port, tempfile.TemporaryDirectory() as name:
        port, folder = driving.free_port(), Path(name)
        configuration = (DEPLOY / "nginx.conf").read_text(encoding="utf-8")
        for old, new in {
            ":8501": f":{app_port}",
            "listen 8080": f"listen 127.0.0.1:{port}",
            "127.0.0.11": f"127.0.0.1:{dns_port}",
        }.items():
            assert old in configuration
            configuration = configuration.replace(old, new)
        folder.chmod(0o755)  # under root, the workers run as another user
        (folder / "nginx.conf").write_text(configuration, encoding="utf-8")
        process = subprocess.Popen([NGINX, "-e", "stderr", "-p", folder, "-c", "nginx.conf"])
        try:
            while not (folder / "nginx.pid").exists():  # it is written once nginx listens
                assert process.poll() is None
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.wait()


@contextlib.contextmanager
def cluster(**env):
    """Yield the proxy's address, and each replica's address and process."""
    hosts, port = ("127.0.0.2", "127.0.0.3"), driving.free_port()
    with contextlib.ExitStack() as stack:
        replicas = [
            stack.enter_context(driving.server(port=port, STREAMLIT_SERVER_ADDRESS=host, **env))
            for host in hosts
        ]
        yield stack.enter_context(nginx(port, lambda: hosts)), replicas
