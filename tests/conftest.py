"""A session without a server or a browser: the test turns the event loop's crank."""

import asyncio
import base64
from concurrent.futures import Future
from urllib.parse import parse_qsl

import pytest
from bokeh.document import Document
from bokeh.server.callbacks import PeriodicCallback

from somlab.bench.pacing import Account
from somlab.shell import Shell
from somlab.ui import background
from somlab.ui.script import Script
from somlab.ui.tab import Tab


def _call(session_callback):
    if waiting := session_callback.callback():
        asyncio.run(waiting)


class Session:
    def __init__(self, query, messages, storage):
        self.document, self.messages, self.storage = Document(), messages, storage
        self.tab = Tab(self.document)
        self.shell = Shell(self.tab, {"page": "learn"} | query)
        self.acknowledging, self.warnings, self.downloads, self.frames = True, [], {}, []
        self.sent = {}
        self.tab.handlers["ready"]()
        self.show_page()

    @property
    def page(self):
        return self.shell.pages[self.shell.current]

    @property
    def bench(self):
        return self.page.bench

    @property
    def timers(self):
        return [it for it in self.document.session_callbacks if isinstance(it, PeriodicCallback)]

    def show_page(self, name=None):
        if name:
            self.shell.open(name)
        if hasattr(self.page, "bench_view"):
            self.page.bench_view.channel.handlers["hello"]()
        self.settle()

    def widget(self, slot):
        return self.page.bench_view.controls.slots[slot]

    def press(self, label):
        self.widget(label).clicks += 1
        self.settle()

    def set(self, slot, value):
        self.widget(slot).value = value
        self.settle()

    def tell(self, slot, action, *arguments):
        if arguments and isinstance(arguments[-1], bytes):
            self.sent[arguments[0]] = arguments[1]
        self.widget(slot).handlers[action](*arguments)
        self.settle()

    def tick(self):
        for timer in self.timers:
            _call(timer)
        self.settle()

    def settle(self):
        """Run what is due at once, and any replay to its end, answering as a browser would."""
        while True:
            replaying = getattr(self.page, "bench", None) and self.bench.goal is not None
            due = [
                it for it in self.document.session_callbacks if replaying or it not in self.timers
            ]
            if not due and not self.messages:
                return
            for callback in due:
                if callback in self.document.session_callbacks:
                    _call(callback)
            while self.messages:
                self._receive(*self.messages.pop(0))

    def _receive(self, sender, do, values):
        if do == "frames":
            self.frames.append(values)
            if self.acknowledging:
                sender.handlers["played"](values["number"])
        elif do == "notice" and values["problem"]:
            self.warnings.append(values["text"])
        elif do == "download":
            self.downloads[values["name"]] = values["content"]
        elif do == "keep":
            self.storage[values["key"]] = base64.b64decode(values["content"])
        elif do == "keepSent":
            self.storage[values["key"]] = self.sent[values["name"]]
        elif do == "recall":
            key = values["key"]
            sender.handlers[f"recalled {key}"](key, self.storage.get(key, b""))


def _at_once(job, *arguments, lengthy):
    future = Future()
    try:
        future.set_result(job(*arguments))
    except Exception as error:
        future.set_exception(error)
    return future


@pytest.fixture
def session(monkeypatch, caplog):
    """`session("net=space")` opens a tab, or with `storage` reloads one. A logged fault fails."""
    inboxes = []
    monkeypatch.setattr(Account, "available", lambda *_: 0.03)
    monkeypatch.setattr(background, "submit", _at_once)
    monkeypatch.setattr(Script, "post", lambda self, do, **it: inboxes[-1].append((self, do, it)))

    def open_tab(query="", storage=None):
        inboxes.append([])
        return Session(dict(parse_qsl(query)), inboxes[-1], {} if storage is None else storage)

    yield open_tab
    assert not [it.exc_info or it.msg for it in caplog.get_records("call") if it.name == "somlab"]
