"""What we use of Panel, Bokeh and Tornado beyond their public API. pyproject.toml bounds them."""

import asyncio
import gc
import inspect
import subprocess
import sys
import weakref

import panel.io.document
from bokeh.document import Document
from bokeh.models import ImportedStyleSheet
from bokeh.server.tornado import BokehTornado
from panel.custom import JSComponent
from tornado.tcpserver import TCPServer

from somlab.bench.streaming.channel import Channel
from somlab.runtime.messaging.component import Component
from somlab.runtime.server.host import ServerHost
from somlab.ui import widgets
from somlab.ui.tab import Tab


def test_browser_events_pass_through_the_method_that_the_channel_overrides():
    assert "_server_event" in inspect.getsource(JSComponent._register_events)
    assert [*inspect.signature(JSComponent._server_event).parameters] == ["self", "doc", "event"]


def test_panel_has_each_method_that_our_components_replace():
    ours = [name for name in vars(Component) if name.startswith("_") and name[1] != "_"]
    assert {name for name in ours if not hasattr(JSComponent, name)} == {"_own_parameters"}
    source = inspect.getsource(JSComponent._get_model)
    for name in ("_get_properties", "_get_children", "_linked_properties", "_patch_datamodel_ref"):
        assert f"self.{name}" in source


def test_panel_collects_garbage_through_the_function_that_we_replace():
    assert "'gc.collect', _garbage_collect" in inspect.getsource(
        panel.io.document._destroy_document
    )


def test_bokeh_ends_sessions_through_the_method_that_we_call():
    assert "self._cleanup_sessions" in inspect.getsource(BokehTornado.initialize)
    assert inspect.iscoroutinefunction(BokehTornado._cleanup_sessions)


def test_a_message_becomes_one_event_of_the_document():
    document, events = Document(), []
    channel = Channel(line=Tab(ServerHost(document)))
    channel.server_doc(document, location=False)
    document.on_change(events.append)
    channel.post("frames", number=1)
    channel.flush()
    assert [event.msg_data.data for event in events] == [{"do": "frames", "number": 1}]


def test_a_session_whose_page_another_process_served_gets_its_styles_from_this_one():
    document = Document()
    ServerHost(document)
    widgets.text("Seed").server_doc(document, location=False)
    urls = [sheet.url for sheet in document.select({"type": ImportedStyleSheet})]
    assert any("loading.css" in url for url in urls)
    assert all(url.startswith("static/") for url in urls)


def test_a_closed_tab_is_not_kept_alive_by_its_timer():
    async def is_freed():
        host = ServerHost(Document())
        host.repeat(lambda: None, 60)
        host.close()
        reference, host = weakref.ref(host), None
        gc.collect()
        return reference() is None

    assert asyncio.run(is_freed())


def test_tornado_keeps_its_listeners_where_the_limit_on_sockets_expects_them():
    adding, stopping = map(inspect.getsource, (TCPServer.add_sockets, TCPServer.stop))
    for name in ("self._sockets[", "self._handlers[", "self._handle_connection"):
        assert name in adding
    assert "self._handlers.pop(fd)()" in stopping
    assert "self._stopped = True" in stopping
    accepting = inspect.signature(TCPServer._handle_connection)
    assert [*accepting.parameters] == ["self", "connection", "address"]


def test_the_shortcuts_in_bokehs_models_leave_a_page_as_it_was():
    script = """
import bokeh.document
from somlab.runtime.server import host, quick_models
from somlab.shell.session import Shell
from somlab.ui.tab import Tab

document = bokeh.document.Document()
Shell(Tab(host.ServerHost(document)), {"page": "lab"}).panel.server_doc(document, location=False)
before = document.to_json(deferred=False)
quick_models.install()
assert document.to_json(deferred=False) == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_menu_goes_back_from_a_choice_whose_entry_has_gone():
    menu = widgets.select("View", {"hits": "Hits", "labels": "Labels"})
    model = menu.get_root(Document())
    model.value = "labels"  # as when the browser sends it
    model.value = "nearest"
    assert (menu.value, model.value) == ("labels", "labels")
