"""A folder of an instructor's repository on GitHub, and its addresses there and on Colab."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from kurs.words import _

# As a browser, or `git remote`, gives it. A name and a password before the host are left out.
ADDRESS = re.compile(
    r"(?:\w+://)?(?:[^/@]+@)?(?:www\.)?github\.com[/:](?P<name>[\w-]+/[\w.-]+?)(?:\.git)?"
    r"(?:/tree/(?P<branch>[^?#\s]+?))?/*(?:[?#].*)?",
    re.I | re.A,
)


class Place(NamedTuple):
    repository: str  # OWNER/NAME
    branch: str
    folder: str

    @property
    def for_pip(self) -> str:
        return f"git+https://github.com/{self.repository}@{quote(self.branch)}"

    def address_of(self, name: str = "") -> str:
        """Colab opens the folder's notebooks, and GitHub gives its other files."""
        path = quote(f"{self.branch}/{self.folder}/{name}")
        if name and not name.endswith(".ipynb"):
            return f"https://raw.githubusercontent.com/{self.repository}/{path}"
        return f"https://colab.research.google.com/github/{self.repository}/blob/{path}"


def place_in(address: str, folder: Path) -> Place:
    """The folder lies in a clone, whose branch counts unless the address names one."""
    if not (found := ADDRESS.fullmatch(address.strip())):
        example = "https://github.com/OWNER/REPO"
        raise ValueError(_("Colab needs a repository on GitHub, such as {url}", url=example))
    folder = folder.resolve()
    clone = next((above for above in folder.parents if (above / ".git").exists()), None)
    if not (clone and (clone / "kurs_content").is_dir()):
        raise ValueError(_("{folder} must lie in your clone of the course", folder=folder))
    branch = unquote(found["branch"] or "") or _branch_of(clone)
    if not branch or "/" in branch:  # in a link, it could not be told from a folder
        raise ValueError(_("The address must end in /tree/BRANCH, for a branch with no / in it"))
    return Place(found["name"], branch, folder.relative_to(clone).as_posix())


def _branch_of(clone: Path) -> str:
    command = ["git", "branch", "--show-current"]
    return subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8").stdout.strip()
