"""The course's languages, parts, lessons and sheets, as kurs_content/course.toml lists them."""

import tomllib
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import kurs_content

FOLDER = Path(kurs_content.__file__).parent
COURSE = tomllib.loads((FOLDER / "course.toml").read_text("utf-8"))
ENGLISH = "en"


class Unit(NamedTuple):
    """A lesson or a sheet. The lesson NN-my-topic lies in the folder lessonNN_my_topic."""

    kind: str
    name: str

    @property
    def number(self) -> str:
        return self.name.partition("-")[0]

    @property
    def folder(self) -> Path:
        return FOLDER / (self.kind + self.name.replace("-", "_"))

    @property
    def text(self) -> Path:
        return self.folder / f"{self.kind}.md"

    @property
    def notebook(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def data(self) -> list[Path]:
        """The files that go beside its notebook: only those that its text names."""
        return [
            path
            for path in sorted(self.folder.glob("[!.]*.*"))
            if path.suffix not in (".py", ".md", ".po")
            and path.is_file()
            and path.name in self.text.read_text("utf-8")
        ]

    def module(self, name: str = "") -> ModuleType:
        return import_module(f"kurs_content.{self.folder.name}.{name}".rstrip("."))

    def has(self, module: str) -> bool:
        return (self.folder / f"{module}.py").is_file()


START = Unit("lesson", "00-start")
LESSONS = [Unit("lesson", name) for part in COURSE["part"] for name in part["lessons"]]
SHEETS = [Unit("sheet", name) for name in COURSE.get("sheets", [])]
LANGUAGES = list(dict.fromkeys([ENGLISH, *COURSE.get("languages", [])]))


def folder_of(module: str) -> Path | None:
    """The folder of the course that this module lies in. The library's have none."""
    package, _dot, rest = module.partition(".")
    return FOLDER / rest.partition(".")[0] if package == "kurs_content" else None


def offered(kind: str) -> dict[str, Unit]:
    """A lesson offers the lab `name` by having a file name_lab.py that defines it."""
    files = ((path, lesson) for lesson in LESSONS for path in lesson.folder.glob(f"*_{kind}.py"))
    return {path.stem.removesuffix(f"_{kind}"): lesson for path, lesson in files}


def find(kind: str, name: str) -> Any:
    if lesson := offered(kind).get(name):
        return getattr(lesson.module(f"{name}_{kind}"), name)
    raise AttributeError(f"no lesson in course.toml has a file {name}_{kind}.py")
