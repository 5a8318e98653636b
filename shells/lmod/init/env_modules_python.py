"""`module` for Python programs, which import this file or run it with `exec`."""

# Clusters still run Python 3.6, which lacks the newer spellings.
# ruff: noqa: UP006, UP022, UP035

import os
import subprocess
import sys
from typing import Tuple


def _module_program() -> str:
    """Find the program behind `module`."""
    # `exec` gives this file no path, and a release, which can be unpacked anywhere, writes none here.
    written = "@FILE@"
    for file in written, globals().get("__file__", ""):
        home = os.path.dirname(os.path.dirname(os.path.realpath(file)))
        program = os.path.join(home, "libexec", "lmod")
        if file and os.path.exists(program):
            return program
    return os.environ.get("LMOD_CMD", "rmod")


def module(command: str, *arguments: str, show_environ_updates: bool = False) -> Tuple[int, str]:
    """Run a module command on os.environ. Return its status, and what it said.

    A single argument is split at its spaces, as in `module("load", "gcc cmake")`.
    """
    words = arguments[0].split() if len(arguments) == 1 else arguments
    line = [_module_program(), "python", *command.split(), *words]
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, check=False)
    said = done.stderr.decode(errors="replace")
    is_redirected = os.environ.get("LMOD_REDIRECT", "no") != "no"
    (sys.stdout if is_redirected else sys.stderr).write(said)
    if show_environ_updates:
        print(done.stdout.decode())
    exec(done.stdout, {})  # noqa: S102 - running the reply is the calling convention
    return done.returncode, said
