"""A proxy on this machine that makes a server here feel far away."""

import asyncio
import threading
from contextlib import contextmanager, suppress

from tests.browser.driver import free_port


async def _relay(reader, writer, delay, held=None):
    """Pass bytes on `delay` seconds after they arrive, with no limit on the rate."""
    loop = asyncio.get_running_loop()
    with suppress(ConnectionError):
        while data := await reader.read(1 << 20):
            while held and held.is_set():
                await asyncio.sleep(0.01)
            loop.call_later(delay, lambda data=data: writer.is_closing() or writer.write(data))
    loop.call_later(delay, writer.close)


@contextmanager
def distant(port, round_trip, held=None):
    """Yields a port that leads to `port`, with `round_trip` seconds added.

    While the event `held` is set, nothing comes back.
    """

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            _relay(reader, far_writer, round_trip / 2),
            _relay(far_reader, writer, round_trip / 2, held),
        )

    loop, near = asyncio.new_event_loop(), free_port()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(connect, "127.0.0.1", near)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    try:
        yield near
    finally:
        loop.call_soon_threadsafe(server.close)
