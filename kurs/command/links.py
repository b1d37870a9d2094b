"""A page's links and images, made to work away from the notebooks' folder."""

import mimetypes
import posixpath
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup

from kurs.command.outputs import picture_address


def _is_local(address: str) -> bool:
    return bool(address) and ":" not in address and not address.startswith(("#", "//"))


class Links:
    """For the notebook `name` in `folder`. `pages` gives each notebook's page."""

    def __init__(self, folder: Path, name: str, pages: Mapping[str, str]) -> None:
        self.folder, self.here, self.pages = folder, posixpath.dirname(name), pages
        self.reached: set[str] = set()
        self.missing: list[str] = []
        self.logs: dict[str, bytes] = {}  # the CSV files that it links to, which go with the pages

    def to(self, page: str) -> str:
        return quote(posixpath.relpath(f"/{page}", f"/{self.here}"))

    def mend(self, html: str, attachments: Mapping[str, Any]) -> str:
        soup = BeautifulSoup(html, "html.parser")
        for link in soup.select("a[href]"):
            link["href"] = self._link(str(link["href"]))
        for image in soup.select("img[src]"):
            image["src"] = self._image(str(image["src"]), attachments)
        return str(soup)

    def _link(self, address: str) -> str:
        if not _is_local(address.partition("#")[0]):
            return address
        path, mark, section = address.partition("#")
        name = posixpath.normpath(posixpath.join(self.here, unquote(path)))
        if self._is_log(name):
            self.logs[name] = (self.folder / name).read_bytes()
            return address
        if name not in self.pages:
            self.missing.append(unquote(path))
            return address
        self.reached.add(name)
        return self.to(self.pages[name]) + mark + section

    def _is_log(self, name: str) -> bool:
        """Not one that a `..` or a symbolic link leads to, which may be no part of the lessons."""
        path = self.folder.resolve() / name
        inside = not posixpath.isabs(name) and path.is_file() and path == path.resolve()
        return inside and path.suffix.lower() == ".csv"

    def _image(self, address: str, attachments: Mapping[str, Any]) -> str:
        name = unquote(address)
        if name.startswith("attachment:"):
            if embedded := picture_address(attachments.get(name.removeprefix("attachment:"), {})):
                return embedded
        elif _is_local(address):
            path, kind = self.folder / self.here / name, mimetypes.guess_type(name)[0] or ""
            if kind.startswith("image/") and path.is_file():
                return f"data:{kind};base64,{b64encode(path.read_bytes()).decode()}"
        else:
            return address
        self.missing.append(name)
        return address
