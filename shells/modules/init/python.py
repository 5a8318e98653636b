"""`module` and `ml` for Python programs, which import this file or run it with `exec`."""

# Clusters still run Python 3.6, which lacks the newer spellings.
# ruff: noqa: UP006, UP007, UP022, UP035

import os
import subprocess
import sys
from typing import Dict, Union


def _module_program() -> str:
    """Find the program behind `module`."""
    # `exec` gives this file no path, and a release, which can be unpacked anywhere, writes none here.
    written = "@FILE@"
    for file in written, globals().get("__file__", ""):
        home = os.path.dirname(os.path.dirname(os.path.realpath(file)))
        program = os.path.join(home, "bin", "modulecmd")
        if file and os.path.exists(program):
            return program
    return os.environ.get("MODULES_CMD", "modulecmd")


def module(*arguments: str) -> Union[bool, str]:
    """Run a module command on os.environ. Return whether it succeeded, or else its answer."""
    line = [_module_program(), "python", *arguments]
    done = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, check=False)
    sys.stderr.write(done.stderr.decode(errors="replace"))
    names: Dict[str, Union[bool, str]] = {"_mlstatus": done.returncode == 0}
    exec(done.stdout, names)  # noqa: S102 - running the reply is the calling convention
    return names["_mlstatus"]


def ml(*arguments: str) -> Union[bool, str]:
    """Run the short form of a module command."""
    return module("ml", *arguments)
