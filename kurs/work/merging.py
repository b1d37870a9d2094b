"""Work that is brought back meets the work here. What is further on wins, and none is lost."""

import glob
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from kurs.base import files
from kurs.work import answers, lessons
from kurs.work.lessons import EARLIER, Share

Headway = Callable[[str, answers.Answer], tuple[int, ...]]


@dataclass
class Merged:
    """Answers that are `back`, and that `stayed` as they were here. Files that are `restored`,
    that came back `beside` other work, and that lost their place and lie in `earlier`."""

    back: list[Path] = field(default_factory=list)
    stayed: list[Path] = field(default_factory=list)
    restored: list[Path] = field(default_factory=list)
    beside: list[Path] = field(default_factory=list)
    earlier: list[Path] = field(default_factory=list)


def merge(brought: Iterable[tuple[Path, bytes]], headway: Headway) -> Merged:
    """`headway` ranks the answers to one exercise or lab, given its name."""
    done = Merged()
    for path, content in brought:
        is_answer = path.parent.name == answers.FOLDER and path.suffixes == [".json"]
        if not (is_answer and _merge_answer(path, content, headway, done)):
            _merge_file(path, content, done)
    return done


def _merge_answer(path: Path, content: bytes, headway: Headway, done: Merged) -> bool:
    """Returns whether it could be read and recorded."""
    try:
        theirs = answers.decoded(content)
    except (answers.Damaged, answers.TooNew):
        return False
    record = answers.Record(path.stem, path.parents[1])
    here = record.load()
    wins = headway(path.stem, theirs) > headway(path.stem, here)
    winner, loser = (theirs, here) if wins else (here, theirs)
    if loser.attempt not in ({}, winner.attempt):
        folder = (record.newest or path).parent  # the spare, if this one is read-only
        copies = _keep(folder / EARLIER / path.name, loser.encoded())
        done.earlier += copies
        done.stayed += [path] if copies and not wins else []
    merged = replace(
        winner,
        hints=max(here.hints, theirs.hints),
        solution_shown=here.solution_shown or theirs.solution_shown,
    )
    record.save(**asdict(merged))
    if answers.Record(path.stem, path.parents[1]).load() != merged:
        return False
    done.back += [path] if merged != here and path not in done.stayed else []
    return True


def _merge_file(path: Path, content: bytes, done: Merged) -> None:
    if os.path.lexists(path):
        here = path.read_bytes() if path.is_file() else None
        if here == content or not (share := lessons.her_share(path.name, content)):
            return
        if here is None or not _gives_way(path.name, here, content):
            if share == Share.EDITS:
                done.beside += _keep(path.with_suffix(f".brought-back{path.suffix}"), content)
            else:
                done.earlier += _keep(path.parent / EARLIER / path.name, content)
            return
        if lessons.her_share(path.name, here):
            done.earlier += _keep(path.parent / EARLIER / path.name, here)
    files.replace(path, content)
    done.restored.append(path)


def _gives_way(name: str, here: bytes, brought: bytes) -> bool:
    return (
        name != lessons.START  # it is running, and its next save would undo a change
        and lessons.examine(here).edition == lessons.examine(brought).edition
        and lessons.her_share(name, here) < lessons.her_share(name, brought)
    )


def _keep(path: Path, content: bytes) -> list[Path]:
    """Write it under a free name, which is returned, unless an earlier try has done so."""
    numbered = path.parent.glob(f"{glob.escape(path.stem)}-[0-9]*")
    if any(each.is_file() and each.read_bytes() == content for each in [path, *numbered]):
        return []
    files.replace(path := files.unused(path), content)
    return [path]
