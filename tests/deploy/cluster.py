"""deploy/nginx.conf in front of real app processes on loopback. The load benchmark uses it too."""

import contextlib
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from regress_lab.locations import APP_FOLDER
from tests.browser import driving

DEPLOY = APP_FOLDER / "deploy"
NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


@contextlib.contextmanager
def cluster(**env):
    """Yield the proxy's address, and each replica's address and process."""
    with contextlib.ExitStack() as stack:
        replicas = [stack.enter_context(driving.server(**env)) for _ in range(2)]
        own = f"127.0.0.1:{driving.free_port()}"
        configuration = (DEPLOY / "nginx.conf").read_text(encoding="utf-8")
        configuration = configuration.replace("listen 8080;", f"listen {own};")
        configuration, found = re.subn(
            r"server app:8501(.*?;)",
            "".join(rf"server {urlsplit(url).netloc}\1" for url, _ in replicas),
            configuration,
        )
        assert found == 1 and own in configuration
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)  # under root, the workers run as another user
        (folder / "nginx.conf").write_text(configuration, encoding="utf-8")
        nginx = subprocess.Popen([NGINX, "-e", "stderr", "-p", folder, "-c", "nginx.conf"])
        stack.callback(nginx.wait)
        stack.callback(nginx.terminate)
        driving.wait_until_healthy(f"http://{own}")
        yield f"http://{own}", replicas
