"""Twenty kernels on one local server, each running the dashboard and sent a browser's messages."""

import gzip
import json
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from select import select
from socket import IPPROTO_TCP, TCP_QUICKACK
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import numpy as np
import psutil
from jupyter_server.services.kernels.connection.base import deserialize_binary_message
from websocket import ABNF, create_connection

from benchmarks.rows import Row, judged
from tools.browser import Server, jupyter

STUDENTS, TURNS, FRAME_MS = 20, 5, 1000 / 60
REST, BETWEEN_REQUESTS, REACHING = 0.12, 0.2, 0.3  # seconds, as in ahead.js and hand.py
SLIDERS = {0: 0.01, 2: 0.01, 3: 1}  # by their places among the controls, with their steps
CELL = """import json
from kurs import labs
lab = labs.dashboard()
display(lab)
print(json.dumps([lab.view.model_id, lab.view.control_ids, lab.view.position]))"""


class Student:
    """Does what ahead.js does."""

    def __init__(self, server: Server, seed: int) -> None:
        token = {"Authorization": f"token {server.token}"}
        request = Request(f"{server.url}api/kernels", b"{}", token)
        kernel = json.load(build_opener(ProxyHandler({})).open(request))["id"]
        address = f"ws{server.url[4:]}api/kernels/{kernel}/channels"
        self.socket = create_connection(address, 300, header=token, skip_utf8_validation=True)
        self.held: set[Any] = set()
        self.seed, self.drawn, self.asked, self.quiet_until = seed, None, 0.0, 0.0
        self.send("execute_request", {"code": CELL, "silent": False})
        while "text" not in (reply := self.receive()):
            pass
        self.view, self.controls, self.at = json.loads(reply["text"])

    def send(self, kind: str, content: dict[str, Any]) -> None:
        header = {"msg_id": uuid4().hex, "msg_type": kind, "session": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message | {"channel": "shell"}))
        assert self.socket.sock
        # Or one move in twenty waits 40 ms for an acknowledgement, and decides the percentile.
        self.socket.sock.setsockopt(IPPROTO_TCP, TCP_QUICKACK, 1)

    def receive(self) -> dict[str, Any]:
        kind, raw = self.socket.recv_data(control_frame=True)
        if kind == ABNF.OPCODE_PING:
            return {}
        message = json.loads(raw) if kind == ABNF.OPCODE_TEXT else deserialize_binary_message(raw)
        data = message["content"].get("data", {})
        self.drawn = data.get("state", {}).get("position", self.drawn)
        if "forget" in (told := data.get("content", {})):
            self.held = set()
        if "pause" in told:
            self.quiet_until = perf_counter() + told["pause"]
        for buffer in message.get("buffers", []):
            self.held |= {tuple(at) for at, _pieces in json.loads(gzip.decompress(buffer))}
        return message["content"]

    def wait(self, seconds: float) -> None:
        end = perf_counter() + seconds
        while select([self.socket], [], [], max(0, end - perf_counter()))[0]:
            self.receive()

    def ask(self, **request: Any) -> None:
        self.asked, data = perf_counter(), {"method": "custom", "content": request}
        if self.asked > self.quiet_until:
            self.send("comm_msg", {"comm_id": self.view, "data": data})

    def report(self, slider: int) -> None:
        data = {"method": "update", "state": {"value": self.at[slider]}, "buffer_paths": []}
        self.send("comm_msg", {"comm_id": self.controls[slider], "data": data})

    def slide(self, ahead: bool, moves: int, pause: float) -> list[float]:
        """The wait for each picture. A turn is a click on a track, and moves from there."""
        waits, draws = list[float](), random.Random(self.seed)
        for slider in draws.choices(list(SLIDERS), k=TURNS):
            if ahead:
                self.ask(at=self.at, hand=slider, heading=0, fresh=not waits)
            self.wait(REACHING + draws.uniform(0, 2 * pause))
            first = draws.randrange(1, 100 - moves)
            for steps in range(first, first + moves):
                self.at[slider], start = round(steps * SLIDERS[slider], 2), perf_counter()
                if not (unsent := ahead and tuple(self.at) in self.held):
                    self.report(slider)
                while not (self.at == self.drawn or (ahead and tuple(self.at) in self.held)):
                    self.receive()
                waits.append(perf_counter() - start)
                if ahead and perf_counter() > self.asked + BETWEEN_REQUESTS:
                    self.ask(at=self.at, hand=slider, heading=1)
                self.wait(min(REST, rest := draws.uniform(0, 2 * pause)))
                if unsent and (rest > REST or steps == first + moves - 1):
                    self.report(slider)
                self.wait(rest - REST)
        self.ask(left=True)
        self.wait(1)
        return waits


def _waits(what: str, each: Any, students: list[Student], moves: int, pause: float) -> Row:
    waits: dict[bool, list[Any]] = {True: [], False: []}
    for ahead in True, False, False, True:  # so that a change in the cores' speed counts for both
        slide = partial(Student.slide, ahead=ahead, moves=moves, pause=pause)
        waits[ahead] += each(slide, students)
    figures = [1000 * np.array([np.mean(w), np.percentile(w, 95)]) for w in waits.values()]
    ours, plain = ("{:.0f} and {:.0f} ms".format(*pair) for pair in figures)
    row = Row(f"wait, {what}: mean and 95th percentile", ours, plain)
    later = figures[0] - figures[1]
    return judged(row, "no later; within a frame", later[0] <= 0 and later[1] < FRAME_MS)


def measure() -> Iterator[Row]:
    # Alone, since the server would hang up on the others for not answering its pings.
    with TemporaryDirectory() as folder, jupyter(Path(folder)) as server:
        yield _waits("one moves twice a second", map, [Student(server, 0)], 6, 0.5)
    with (
        TemporaryDirectory() as folder,
        jupyter(Path(folder)) as server,
        ThreadPoolExecutor(STUDENTS) as pool,
    ):
        start = perf_counter()
        students = list(pool.map(Student, [server] * STUDENTS, range(STUDENTS)))
        yield Row(
            f"{STUDENTS} start at once, until all have a picture", f"{perf_counter() - start:.0f} s"
        )
        yield _waits("all move twice a second", pool.map, students, 6, 0.5)
        yield _waits("all drag", pool.map, students, 30, 0.025)
        parent = psutil.Process(server.pid)
        memory = [kernel.memory_full_info() for kernel in parent.children()]
        assert len(memory) == STUDENTS
        yield Row("resident memory per student", f"{np.mean([m.rss for m in memory]) / 1e6:.0f} MB")
        yield Row(
            "with shared pages divided up", f"{np.mean([m.pss for m in memory]) / 1e6:.0f} MB"
        )
        yield Row("the server itself", f"{parent.memory_info().rss / 1e6:.0f} MB")
        for student in students:
            student.socket.close()
