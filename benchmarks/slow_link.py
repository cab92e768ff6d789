"""A relay on loopback that holds every byte back for a while, as a distant network does."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

_ORIGIN = b"Origin: http://localhost:%d"


@contextlib.asynccontextmanager
async def delayed(port: int, seconds: float) -> AsyncIterator[int]:
    """Give a port that leads to this one, with `seconds` of delay each way."""
    loop = asyncio.get_running_loop()

    async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError):
            while piece := await reader.read(2**20):
                # The server accepts websockets only from pages at its own port.
                piece = piece.replace(_ORIGIN % own_port, _ORIGIN % port)
                loop.call_later(seconds, writer.write, piece)
        loop.call_later(seconds, writer.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    own_port = server.sockets[0].getsockname()[1]
    with contextlib.closing(server):
        yield own_port
