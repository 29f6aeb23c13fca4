"""WebKit, the engine of every browser on an iPhone, through its own WebDriver."""

import contextlib
import json
import os
import shutil
import subprocess
import time
import urllib.request

from tests.browser.driving import free_port

IS_INSTALLED = all(map(shutil.which, ("WebKitWebDriver", "Xvfb")))
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class WebKit:
    def __init__(self, url):
        self._url = url
        _eventually(lambda: self._ask("GET", "/status"))
        self._url += f"/session/{self._ask('POST', '/session', {'capabilities': {}})['sessionId']}"

    def _ask(self, method, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self._url + path, data, method=method)
        with _DIRECT.open(request, timeout=120) as response:
            return json.load(response)["value"]

    def close(self):
        self._ask("DELETE", "")

    def visit(self, url):
        self._ask("POST", "/url", {"url": url})

    def value(self, expression):
        """Wait until the JavaScript expression is truthy, and return it."""
        script = {"script": f"return {expression}", "args": []}
        return _eventually(lambda: self._ask("POST", "/execute/sync", script), expression)

    def _element(self, selector):
        return self.value(f"document.querySelector({json.dumps(selector)})")

    def type(self, selector, text):
        (element,) = self._element(selector).values()
        self._ask("POST", f"/element/{element}/value", {"text": text})

    def click(self, selector):
        (element,) = self._element(selector).values()
        self._ask("POST", f"/element/{element}/click", {})

    @contextlib.contextmanager
    def dragging(self, selector, pixels):
        """Press in the middle of an element, and move to the right. The block's end lets go."""
        self._point(
            {"type": "pointerMove", "origin": self._element(selector), "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            *[{"type": "pointerMove", "origin": "pointer", "x": pixels // 4, "y": 0}] * 4,
        )
        yield
        self._point({"type": "pointerUp", "button": 0})

    def _point(self, *actions):
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self._ask("POST", "/actions", {"actions": [mouse]})


def _eventually(find, what="WebKit"):
    for _ in range(900):
        with contextlib.suppress(OSError):
            if found := find():
                return found
        time.sleep(0.1)
    raise TimeoutError(what)


@contextlib.contextmanager
def _running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def webkit(home):
    """`home` takes whatever the browser stores."""
    screen = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x900x24"
    with _running(*screen, stdout=subprocess.PIPE, text=True) as display:
        port = free_port()
        env = {"DISPLAY": f":{display.stdout.readline().strip()}", "HOME": str(home)}
        with (
            _running("WebKitWebDriver", f"--port={port}", env=env | {"PATH": os.environ["PATH"]}),
            contextlib.closing(WebKit(f"http://127.0.0.1:{port}")) as browser,
        ):
            yield browser
