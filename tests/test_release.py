"""What a release is called, and what it holds."""

import re
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import kurs
from kurs import contents
from kurs.command.main import main

ROOT = Path(__file__).parents[1]
WHEEL = WheelBuilder(str(ROOT))
CHANGELOG = (ROOT / "CHANGELOG.md").read_text("utf-8")
RELEASES = re.findall(r"^## (.*)", CHANGELOG, re.M)


def test_the_command_the_package_and_the_changelog_give_one_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"kurs {RELEASES[0]}\n"
    assert kurs.__version__ == WHEEL.metadata.version == RELEASES[0]


def test_the_changelog_has_numbered_releases_with_the_newest_first():
    numbers = [tuple(map(int, release.split("."))) for release in RELEASES]
    assert numbers and numbers == sorted(set(numbers), reverse=True)


def test_the_wheel_holds_every_file_of_the_course():
    """The build leaves out, in silence, whatever .gitignore names."""
    packed = {Path(file.distribution_path) for file in WHEEL.recurse_included_files()}
    units = contents.START, *contents.LESSONS, *contents.SHEETS
    needed = [*contents.FOLDER.glob("[!.]*.*"), *contents.FOLDER.glob("shared/*.*")]
    needed += [path for unit in units for path in unit.folder.glob("[!.]*.*")]
    assert {path.relative_to(ROOT) for path in needed} - packed == set()
