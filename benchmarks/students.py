"""Stand-ins for students: light clients that speak Bokeh's protocol, and a real browser."""

import asyncio
import base64
import bisect
import contextlib
import json
import random
import re
import shutil
import time
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from playwright.async_api import Playwright
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


def _models(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict) and node.get("type") == "object":
        yield node
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from _models(child)


def in_pieces(content: bytes) -> list[str]:
    size = 3 * 2**16
    return [
        base64.b64encode(content[at : at + size]).decode() for at in range(0, len(content), size)
    ]


class LightTab:
    """Opens the real app, presses its buttons, and acknowledges frames at the pace they play."""

    def __init__(self, port: int, path: str, query: str = "") -> None:
        self._base, self._query = f"localhost:{port}/{path}", query
        self._origin = f"http://localhost:{port}"
        self.shown_at: list[float] = []  # when each frame is played, by `time.perf_counter`
        self.step, self._played_until = 0, 0.0
        self._ids: dict[str, str] = {}  # by a component's class, label or journal
        self._data_ids: dict[str, str] = {}  # files go to a component's data model
        self._answers: dict[int, asyncio.Future[bool]] = {}
        self._has_own_data = asyncio.Event()
        self._cut, self._document = asyncio.Event(), asyncio.Future[dict]()

    async def open(self) -> "LightTab":
        client = AsyncHTTPClient(max_clients=200)
        page = await client.fetch(f"http://{self._base}?{self._query}", request_timeout=120)
        token = re.findall(r'"token":\s*"([^"]+)"', page.body.decode())[0]
        self._socket = await websocket_connect(
            HTTPRequest(
                f"ws://{self._base}/ws", headers={"Origin": self._origin}, request_timeout=120
            ),
            subprotocols=["bokeh", token],
            compression_options={},
        )
        self._reader = asyncio.create_task(self._read())
        self._note_models((await self._document)["doc"]["roots"])
        self._event("document_ready")
        if "Channel" in self._ids:
            self._tell("Tab", "ready")
            nothing = b'{"parts": {}, "journal": []}'
            work = self._data_ids["Work"]
            await self._ask("Tab", "piece", work, "open", "", len(nothing), *in_pieces(nothing))
            self._tell("Channel", "hello")
            await self._cut.wait()
        return self

    def _note_models(self, node: Any) -> None:
        for model in _models(node):
            values = model.get("attributes", {})
            if "class_name" in values:
                own = values["data"].get("attributes", {})
                for name in (values["class_name"], own.get("label"), own.get("journal")):
                    self._ids[name], self._data_ids[name] = model["id"], values["data"]["id"]
                if 'data-do="finish"' in own.get("edition", [""])[0]:
                    self._ids["finish"] = model["id"]
            elif model["name"].endswith("Button"):
                self._ids[values["label"]] = model["id"]

    @property
    def frames(self) -> int:
        """How many have been played by now."""
        return bisect.bisect(self.shown_at, time.perf_counter())

    @property
    def received_bytes(self) -> int:
        return self._socket.protocol._wire_bytes_in

    def press(self, label: str) -> None:
        self._event("button_click", model={"id": self._ids[label]})

    def train_to_the_end(self) -> None:
        self._tell("finish", "finish")

    async def stop(self) -> float:
        """Press Stop, and return the seconds until the final picture has arrived."""
        return await self._time_press("Stop")

    async def take_step(self) -> float:
        return await self._time_press("Step")

    async def _time_press(self, label: str) -> float:
        self._cut.clear()
        start = time.perf_counter()
        self.press(label)
        await self._cut.wait()
        return time.perf_counter() - start

    async def hold_arrow_key(self) -> None:
        """As keys.js does: 30 repeats a second, less those that come while an answer is due."""
        while True:
            await asyncio.gather(self._ask("Channel", "step"), asyncio.sleep(1 / 30))

    async def drag(self, slider: str, values: Sequence[float]) -> None:
        """Pass 30 values a second. As in slider.js, one is in flight and the newest follows it."""
        began, sent = time.perf_counter(), -1
        while sent < len(values) - 1:
            await asyncio.sleep(began + (sent + 1) / 30 - time.perf_counter())
            sent = min(max(int(30 * (time.perf_counter() - began)), sent + 1), len(values) - 1)
            await self._ask(slider, "move", values[sent])

    async def upload(self, name: str, pieces: list[str], size: int) -> bool:
        """Send a table as script.js does. Says whether it opened, once its run has been stored."""
        entry = {"id": "1", "from": "own data", "action": "file", "args": [name], "isFile": True}
        first = ("piece", self._data_ids["own data"], "journaled file", json.dumps(entry), size)
        for index, piece in enumerate(pieces):
            if not await self._ask("Tab", *(["more"] if index else first), piece):
                return False
        await self._has_own_data.wait()
        return True

    def become_teacher(self, secret: str) -> None:
        self._tell("RoomHtml", "teacher", secret)

    def bring_everyone(self) -> None:
        self._tell("RoomHtml", "bring")

    async def reach(self, step: int) -> None:
        """Until the picture of this step has arrived."""
        while self.step != step:
            await asyncio.sleep(0.02)

    def close(self) -> None:
        self._reader.cancel()
        self._socket.close()

    def _send(self, kind: str, content: dict[str, Any]) -> None:
        for part in ({"msgid": str(time.time_ns()), "msgtype": kind}, {}, content):
            if self._socket.protocol and not self._socket.protocol.is_closing():
                self._socket.write_message(json.dumps(part))

    def _event(self, name: str, **values: Any) -> None:
        data = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": [*values.items()]},
        }
        event = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}
        self._send("PATCH-DOC", {"events": [event]})

    def _tell(self, component: str, action: str, *arguments: Any, **more: Any) -> None:
        data = {"type": "map", "entries": [["do", action], ["args", arguments], *more.items()]}
        self._event("data_event", model={"id": self._ids[component]}, data=data)

    async def _ask(self, component: str, action: str, *arguments: Any) -> bool:
        question = len(self._answers)
        self._answers[question] = asyncio.Future()
        self._tell(component, action, *arguments, question=question)
        return await self._answers[question]

    async def _read(self) -> None:
        while (text := await self._socket.read_message()) is not None:
            header = json.loads(text)
            parts = [
                await self._socket.read_message()
                for _ in range(2 + 2 * header.get("num_buffers", 0))
            ]
            if header["msgtype"] == "ACK":
                self._send("PULL-DOC-REQ", {})
            elif header["msgtype"] == "PULL-DOC-REPLY":
                self._document.set_result(json.loads(parts[1]))
            elif '"class_name"' in parts[1]:  # new components have come
                self._note_models(json.loads(parts[1])["events"])
                if '"Channel"' in parts[1]:
                    self._tell("Channel", "hello")
            elif '"esm_event"' in parts[1]:
                for event in json.loads(parts[1])["events"]:
                    if event.get("msg_type") == "bokeh_event":
                        values = dict(event["msg_data"]["values"]["entries"])
                        self._receive(dict(values["data"]["entries"]), parts)
            elif "ColumnDataChanged" in parts[1]:  # a frame of the baseline
                self.shown_at.append(time.perf_counter())

    def _receive(self, message: dict[str, Any], parts: list[Any]) -> None:
        if message["do"] == "frames":
            self._play(message, parts[3])
        elif message["do"] == "answer" and not self._answers[message["question"]].done():
            self._answers[message["question"]].set_result(message["done"])
        elif message["do"] == "notice" and message["problem"]:
            print("  A tab was told:", message["text"], flush=True)
        elif message["do"] == "endTyping":
            self._tell("RoomHtml", "typing ended")
        elif message["do"] == "store" and "net=own" in message["changes"]:
            self._has_own_data.set()

    def _play(self, message: dict[str, Any], frames: bytes) -> None:
        head = zlib.decompress(frames).partition(b"\n")[0]
        changes, now, gap = json.loads(head), time.perf_counter(), message["gap"] / 1000
        (self.step,) = changes[-1].get("step", [self.step])
        if message["cut"]:
            del self.shown_at[self.frames :]
        begins = now if message["cut"] else max(now, self._played_until)
        self.shown_at += [begins + at * gap for at in range(len(changes))]
        self._played_until = begins + len(changes) * gap
        loop = asyncio.get_running_loop()
        loop.call_later(begins - now, self._tell, "Channel", "played", message["number"])
        if message["cut"]:
            self._cut.set()


_WATCH = """counter => {
  window.painted = []
  new MutationObserver(() => painted.push(performance.now())).observe(counter, {childList: true})
}"""
# Stop has taken effect once Start is on offer again and the counter has moved for the last time.
_STOP = """async ([stop, start]) => {
  const pressed = performance.now()
  stop.click()
  while (start.disabled) await new Promise(requestAnimationFrame)
  const answered = performance.now()
  await new Promise((resolve) => setTimeout(resolve, 400))
  return (Math.max(answered, ...painted) - pressed) / 1000
}"""


# The slider's readout shows a new value with each replayed picture.
_DRAG = """async (slider, seconds) => {
  let pictures = 0
  new MutationObserver(() => pictures++).observe(slider.previousElementSibling, {childList: true})
  for (let move = 0; move < 30 * seconds; move++) {
    slider.value = 4 + (move % 23)
    slider.dispatchEvent(new Event("input"))
    await new Promise((resolve) => setTimeout(resolve, 1000 / 30))
  }
  return pictures / seconds
}"""


class RealTab:
    """Chromium, which counts the frames that it paints."""

    async def open(self, playwright: Playwright, url: str) -> "RealTab":
        path = shutil.which("chromium") or shutil.which("google-chrome")
        self._browser = await playwright.chromium.launch(executable_path=path)
        self._page = page = await self._browser.new_page(viewport={"width": 1280, "height": 720})
        self.first_visit_bytes = 0
        tools = await page.context.new_cdp_session(page)
        tools.on("Network.loadingFinished", lambda it: self._count(it["encodedDataLength"]))
        tools.on(
            "Network.webSocketFrameReceived",
            lambda it: self._count(len(it["response"]["payloadData"])),
        )
        await tools.send("Network.enable")
        await page.goto(url)
        await page.get_by_text("Step: ").evaluate(_WATCH)
        await tools.detach()
        return self

    def _count(self, size: float) -> None:
        self.first_visit_bytes += int(size)

    def _button(self, label: str) -> Any:
        return self._page.get_by_role("button", name=label, exact=True)

    async def throttle(self, slower: int) -> None:
        tools = await self._page.context.new_cdp_session(self._page)
        await tools.send("Emulation.setCPUThrottlingRate", {"rate": slower})

    async def start(self) -> None:
        await self._button("Start").click()

    async def drag(self, label: str, seconds: int) -> float:
        """Keep moving a slider, and return the pictures a second."""
        return await self._page.get_by_role("slider", name=label).evaluate(_DRAG, seconds)

    async def open_photo(self, jpeg: bytes) -> float:
        """The seconds from choosing the file until its map is shown."""
        file = {"name": "mine.jpg", "mimeType": "image/jpeg", "buffer": jpeg}
        began = time.perf_counter()
        await self._page.get_by_label("Upload a table or a photo").set_input_files(file)
        await self._page.get_by_text("PSNR").first.wait_for()
        return time.perf_counter() - began

    async def painted(self) -> list[float]:
        """The time of each frame since the last call, in milliseconds."""
        return await self._page.evaluate("painted.splice(0)")

    async def stop(self) -> float:
        buttons = [await self._button(label).element_handle() for label in ("Stop", "Start")]
        return await self._page.evaluate(_STOP, buttons)

    async def time_stops(self) -> list[float]:
        seconds = []
        for _ in range(20):
            seconds.append(await self.stop())
            await self.start()
            await asyncio.sleep(random.uniform(0.5, 1))
        return seconds

    async def close(self) -> None:
        with contextlib.suppress(ConnectionError):
            await self._browser.close()
