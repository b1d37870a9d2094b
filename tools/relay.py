"""A slow link to a server on loopback, as to one that is far away."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from queue import SimpleQueue
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from tools.browser import Server


@dataclass
class Link:
    """`server` is as seen through the link. `round_trip`, in seconds, may change at any time."""

    server: Server
    round_trip: float
    carried: int = 0  # bytes, both ways


def _in_the_background(work: Any, *arguments: Any) -> None:
    def quietly() -> None:
        with suppress(OSError):  # either end may hang up
            work(*arguments)

    Thread(target=quietly, daemon=True).start()


def _carry(link: Link, source: socket.socket, sink: socket.socket) -> None:
    under_way: SimpleQueue[tuple[float, bytes]] = SimpleQueue()

    def deliver() -> None:
        while (packet := under_way.get())[1]:
            time.sleep(max(0, packet[0] - time.monotonic()))
            sink.sendall(packet[1])
        sink.shutdown(socket.SHUT_WR)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _in_the_background(deliver)
    try:
        while data := source.recv(2**16):
            link.carried += len(data)
            under_way.put((time.monotonic() + link.round_trip / 2, data))
    finally:
        under_way.put((0, b""))


@contextmanager
def far_from(server: Server, round_trip: float = 0.15) -> Iterator[Link]:
    with socket.create_server(("127.0.0.1", 0)) as door:
        link = Link(replace(server, url=f"http://127.0.0.1:{door.getsockname()[1]}/"), round_trip)

        def admit() -> None:
            while True:
                near, _address = door.accept()
                far = socket.create_connection(("127.0.0.1", urlsplit(server.url).port or 80))
                _in_the_background(_carry, link, near, far)
                _in_the_background(_carry, link, far, near)

        _in_the_background(admit)
        yield link
