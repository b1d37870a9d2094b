"""Twenty kernels on one local server, each running the dashboard and sent a browser's messages."""

import json
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener
from uuid import uuid4

import numpy as np
import psutil
from websocket import create_connection

from benchmarks.rows import Row
from tools.browser import Server, jupyter

STUDENTS, MOVES = 20, 30
CELL = """from kurs import labs
lab = labs.dashboard()
display(lab)
print(lab.controls["exploration"].model_id)"""


class Student:
    def __init__(self, server: Server) -> None:
        token = {"Authorization": f"token {server.token}"}
        request = Request(f"{server.url}api/kernels", b"{}", token)
        kernel = json.load(build_opener(ProxyHandler({})).open(request))["id"]
        address = f"ws{server.url[4:]}api/kernels/{kernel}/channels"
        self.socket = create_connection(address, 300, header=token, skip_utf8_validation=True)
        replies = self.send("execute_request", {"code": CELL, "silent": False})
        self.slider = next(reply["text"] for reply in replies if "text" in reply).strip()
        self.rate = 20

    def send(self, kind: str, content: dict[str, Any]) -> list[dict[str, Any]]:
        """Send a message, and gather what the kernel publishes until it is idle again."""
        header = {"msg_id": uuid4().hex, "msg_type": kind, "session": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message | {"channel": "shell"}))
        replies: list[dict[str, Any]] = []
        while not replies or replies[-1].get("execution_state") != "idle":
            reply = json.loads(self.socket.recv())
            if reply["parent_header"].get("msg_id") == header["msg_id"]:
                replies.append(reply["content"])
        return replies

    def slide(self, pause: float) -> list[float]:
        times = []
        for _ in range(MOVES):
            sleep(random.uniform(0, 2 * pause))
            self.rate = (self.rate + 1) % 101
            data = {"method": "update", "state": {"value": self.rate / 100}, "buffer_paths": []}
            start = perf_counter()
            replies = self.send("comm_msg", {"comm_id": self.slider, "data": data})
            times.append(perf_counter() - start)
            assert "<path" in str(replies)
        return times


def _redraws(what: str, times: Any) -> Row:
    middle, slow = 1000 * np.percentile(times, [50, 95])
    return Row(f"redraw, {what}: median and 95th percentile", f"{middle:.0f} and {slow:.0f} ms")


def measure() -> Iterator[Row]:
    with (
        TemporaryDirectory() as folder,
        jupyter(Path(folder)) as server,
        ThreadPoolExecutor(STUDENTS) as pool,
    ):
        start = perf_counter()
        students = list(pool.map(Student, [server] * STUDENTS))
        yield Row(
            f"{STUDENTS} start at once, until all have a picture", f"{perf_counter() - start:.0f} s"
        )
        yield _redraws("one student", students[0].slide(0.5))
        for what, pause in ("all move twice a second", 0.5), ("all drag without pause", 0):
            yield _redraws(what, list(pool.map(Student.slide, students, [pause] * STUDENTS)))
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
