"""A simulated student: what a browser tab says to Streamlit, without the drawing."""

import asyncio
import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.Common_pb2 import FileURLsRequest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

PATIENCE = 300  # seconds
CACHED_RUNS = 2  # for which a browser keeps a large message that is not sent again


class Student:
    """`async with Student(port) as student`, on a server on loopback. Again, it reconnects."""

    def __init__(self, port: int, host: str = "127.0.0.1") -> None:
        self.origin = f"http://{host}:{port}"
        self.http = requests.Session()
        self.http.trust_env = False
        self.screen: dict[tuple[int, ...], Any] = {}  # deltas, by their place on the page
        self.cached: dict[str, tuple[int, ForwardMsg]] = {}  # with the last run that used each
        self.pages: dict[str, str] = {}
        self.page = self.query = self.session = ""
        self.runs = 0

    async def __aenter__(self) -> "Student":
        await self._request("GET", "/_stcore/health")  # it sets the cookies
        self.socket = await connect(
            f"{self.origin.replace('http', 'ws')}/_stcore/stream",
            origin=self.origin,
            subprotocols=["streamlit", *(["token", self.session] if self.session else [])],
            additional_headers={"Cookie": "; ".join(map("=".join, self.http.cookies.items()))},
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        self.http.close()
        await self.socket.close()

    async def open(self, link: str) -> None:
        """Follow a link. A page's name alone, such as `/knn`, is a click in the navigation."""
        address = urlsplit(link)
        self.page, self.query = address.path.strip("/"), address.query
        await self._run()

    async def upload(self, name: str, data: bytes) -> None:
        """Drop a file on the page's first uploader."""
        asking = FileURLsRequest(request_id="1", file_names=[name], session_id=self.session)
        await self.socket.send(BackMsg(file_urls_request=asking).SerializeToString())
        answer = await self._receive_until(lambda message: message.HasField("file_urls_response"))
        (urls,) = answer.file_urls_response.file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        await self._request("PUT", urls.upload_url, files={"file": (name, data)}, headers=token)
        state = WidgetState(id=next(self.shown("file_uploader")).id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        await self._run(state)

    def shown(self, kind: str) -> Iterator[Any]:
        """The page's elements of one kind, such as "metric", from top to bottom."""
        for _, delta in sorted(self.screen.items()):
            if delta.new_element.WhichOneof("type") == kind:
                yield getattr(delta.new_element, kind)

    def metric(self, label: str) -> str:
        return re.search(rf"<dt>{label}\b.*?<dd>(.*?)</dd>", self.text())[1]

    def text(self) -> str:
        """The page's words and numbers."""
        kinds = "heading", "markdown", "html", "metric", "alert"
        return "\n".join(element.body for kind in kinds for element in self.shown(kind))

    async def _request(self, method: str, path: str, **options: Any) -> None:
        response = await asyncio.to_thread(
            self.http.request, method, self.origin + path, timeout=PATIENCE, **options
        )
        response.raise_for_status()

    async def _run(self, *changed: WidgetState) -> None:
        self.runs += 1
        self.cached = {
            key: held for key, held in self.cached.items() if self.runs - held[0] <= CACHED_RUNS
        }
        state = ClientState(
            query_string=self.query,
            widget_states={"widgets": changed},
            page_name="" if self.page in self.pages else self.page,
            page_script_hash=self.pages.get(self.page),
            cached_message_hashes=self.cached,
            context_info={"url": f"{self.origin}/{self.page}", "color_scheme": "light"},
        )
        self.screen.clear()
        await self.socket.send(BackMsg(rerun_script=state).SerializeToString())
        await self._receive_until(
            lambda message: (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            )
        )

    async def _receive_until(self, last: Callable[[ForwardMsg], bool]) -> ForwardMsg:
        async with asyncio.timeout(PATIENCE):
            while not last(message := ForwardMsg.FromString(await self.socket.recv())):
                self._take(message)
        return message

    def _take(self, message: ForwardMsg) -> None:
        place = tuple(message.metadata.delta_path)
        if message.ref_hash:
            message = self.cached[message.ref_hash][1]
        if message.metadata.cacheable:
            self.cached[message.hash] = self.runs, message
        match message.WhichOneof("type"):
            case "new_session":
                self.session = message.new_session.initialize.session_id
            case "navigation":
                pages = message.navigation.app_pages
                self.pages = {page.url_pathname: page.page_script_hash for page in pages}
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta" if not message.delta.HasField("new_transient"):
                self.screen[place] = message.delta
                element = message.delta.new_element
                if element.HasField("exception"):
                    raise RuntimeError(f"/{self.page} failed: {element.exception.message}")
