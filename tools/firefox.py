"""The system's Firefox, as a Playwright browser, over WebDriver BiDi.

Playwright sets a colour scheme on each page with a command that Firefox ESR does not have yet,
and gives up when that fails. So it launches this file, which starts Firefox and passes on every
message but that one.
"""

import asyncio
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Playwright
from tornado import httpserver, netutil, web, websocket

TOO_NEW = "emulation.setMediaFeaturesOverride"
LARGEST_MESSAGE = 2**28
OFF_THE_NETWORK: dict[str, str | float | bool] = {
    "network.dns.disabled": True,  # localhost needs no look-up
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
}


def find_firefox() -> str | None:
    names = os.environ.get("KURS_FIREFOX", ""), "firefox-esr", "firefox"
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_firefox(playwright: Playwright) -> Iterator[Browser]:
    with TemporaryDirectory() as scratch:
        launcher = Path(scratch, "firefox")
        command = shlex.join([sys.executable, "-P", __file__, str(find_firefox())])
        launcher.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        launcher.chmod(0o700)
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=launcher, firefox_user_prefs=OFF_THE_NETWORK
        )
        yield browser
        browser.close()


class _Relay(websocket.WebSocketHandler):
    async def open(self, *_args: str, **_kwargs: str) -> None:
        self.firefox = await websocket.websocket_connect(
            self.settings["firefox"] + "/session",
            on_message_callback=self.answer,
            max_message_size=LARGEST_MESSAGE,
        )

    def answer(self, message: Any) -> None:
        if message is None:
            self.close()
        else:
            with suppress(websocket.WebSocketClosedError):
                self.write_message(message)

    def on_message(self, message: str | bytes) -> None:
        command = json.loads(message)
        if command["method"] == TOO_NEW:
            self.answer({"type": "success", "id": command["id"], "result": {}})
        else:
            self.firefox.write_message(message)


async def _run(command: list[str]) -> int:
    process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
    assert process.stderr
    async for raw in process.stderr:
        line = raw.decode(errors="replace")
        if address := re.search(r"(?<=BiDi listening on )ws://\S+", line):
            relay = web.Application(
                [("/session", _Relay)],
                firefox=address[0],
                websocket_max_message_size=LARGEST_MESSAGE,
            )
            sockets = netutil.bind_sockets(0, "127.0.0.1")
            httpserver.HTTPServer(relay).add_sockets(sockets)
            line = line.replace(address[0], f"ws://127.0.0.1:{sockets[0].getsockname()[1]}")
        print(line, end="", file=sys.stderr, flush=True)
    return await process.wait()


if __name__ == "__main__":
    sys.exit(asyncio.run(_run(sys.argv[1:])))
