"""Makes a virtual environment on top of this Python's packages, or checks that one fits it.

rmod runs this inside an image, with the directory as its argument. Images are often old, so it
keeps to what Python 3.5 has.
"""

import sys

# The working directory must not supply the modules below.
sys.path = [entry for entry in sys.path if entry]

import contextlib
import fcntl
import importlib.util
import os
import site
import subprocess
import venv
from pathlib import Path

VERSION = "{}.{}".format(*sys.version_info)
PIP_SCRIPT = '#!/bin/sh\nexec "${0%/*}/python" -m pip "$@"\n'


def packages_of(directory: Path) -> Path:
    return directory / "lib" / ("python" + VERSION) / "site-packages"


def make(directory: Path) -> None:
    # Many images have pip but not ensurepip, so the image's own pip is preferred.
    has_pip = importlib.util.find_spec("pip") is not None
    if not has_pip and importlib.util.find_spec("ensurepip") is None:
        sys.exit("the image's Python has neither pip nor ensurepip")
    venv.create(str(directory), system_site_packages=True, symlinks=True, with_pip=not has_pip)
    if has_pip:
        for name in ["pip", "pip3", "pip" + VERSION]:
            script = directory / "bin" / name
            script.write_text(PIP_SCRIPT)
            script.chmod((directory / "bin").stat().st_mode & 0o777)

    # The image may keep its packages in a virtual environment, which a new one would not see.
    if sys.prefix != sys.base_prefix:
        lines = ["import site; site.addsitedir(" + ascii(path) + ")\n" for path in site.getsitepackages()]
        (packages_of(directory) / "image.pth").write_text("".join(lines))


def check(directory: Path) -> None:
    python = directory / "bin" / "python"
    if not python.exists() or not packages_of(directory).is_dir():
        sys.exit("it was made for another Python than the image's, which is " + VERSION)
    if subprocess.call([str(python), "-c", ""]) != 0:
        sys.exit("its Python does not start in the image")


def main(directory: Path) -> None:
    unfinished = directory / ".rmod" / "unfinished"

    def is_whole() -> bool:
        return (directory / "pyvenv.cfg").exists() and not unfinished.exists()

    if not is_whole():
        # All the ranks of a job may arrive here at once. Some file systems have no locks.
        lock = os.open(str(directory / ".rmod" / "lock"), os.O_WRONLY | os.O_CREAT, 0o666)
        with contextlib.suppress(OSError):
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_whole():
            unfinished.touch()
            make(directory)
            unfinished.unlink()
    check(directory)


try:
    main(Path(sys.argv[1]))
except (OSError, subprocess.CalledProcessError) as error:
    sys.exit(str(error))
