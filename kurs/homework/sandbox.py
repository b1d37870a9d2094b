"""What a student's kernel may touch while it is marked. Linux's Landlock holds it to that."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.font_manager
from landlockpy import AccessFS, Ruleset, Scope, supported

from kurs import contents
from kurs.base.tracebacks import PACKAGE

READ_A_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
READ_A_FOLDER = READ_A_FILE | AccessFS.READ_DIR
ALL_BUT_DEVICES = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
# Whole prefixes would be too much: a hub keeps its exchange and its settings in them.
PROGRAMS = "bin", "lib", "lib64", "pyvenv.cfg", "share/fonts", "share/zoneinfo"
SYSTEM = (
    "/dev/urandom", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types",
    "/etc/passwd", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
)  # fmt: skip
LARGEST_FILE = 100 * 2**20


def _user_packages() -> list[str]:
    return [folder for folder in [site.getusersitepackages()] if folder in sys.path]


def environment(home: Path) -> dict[str, str]:
    """None of the marker's own variables, which on a hub hold her token."""
    # A checkout's other files stay out of reach, so the package is found through a link.
    (home / "packages").mkdir()
    for package in PACKAGE, contents.FOLDER:
        (home / "packages" / package.name).symlink_to(package)
    # Or matplotlib would search for fonts again, for each student.
    (fonts := home / ".cache/matplotlib").mkdir(parents=True)
    for known in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(known, fonts)
    kept = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    found = os.pathsep.join([str(home / "packages"), *_user_packages()])
    return kept | {"HOME": str(home), "TMPDIR": str(home), "PYTHONPATH": found, "LANG": "C.UTF-8"}


@contextmanager
def confining(home: Path, megabytes: int) -> Iterator[Callable[[], None]]:
    """Gives a function that confines its process for good: to `home`, and to reading programs."""
    import resource  # Windows has none

    def confine() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        rules.restrict()

    prefixes = "/", "/usr", "/usr/local", sys.prefix, sys.base_prefix
    programs = [Path(prefix, name) for prefix in prefixes for name in PROGRAMS]
    readable = [PACKAGE, contents.FOLDER, *programs, *map(Path, [*_user_packages(), *SYSTEM])]
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in filter(Path.exists, readable):
            rules.allow_path(path, READ_A_FOLDER if path.is_dir() else READ_A_FILE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
        rules.allow_path(home, ALL_BUT_DEVICES)
        yield confine


def obstacle(megabytes: int) -> str:
    """What keeps the sandbox from working here, if anything does. Only a trial can tell."""
    try:
        if not supported():
            return "This machine has no Landlock."
        with TemporaryDirectory() as home, confining(Path(home), megabytes) as confine:
            needed = [__file__, matplotlib.__file__]
            trial = [sys.executable, "-c", f"open('note', 'w'); [*map(open, {needed!a})]"]
            if subprocess.run(trial, cwd=home, preexec_fn=confine, capture_output=True).returncode:
                return "In the sandbox, Python cannot use its own files."
    except (OSError, subprocess.SubprocessError) as error:
        return f"This system refused to make the sandbox: {error}"
    return ""
