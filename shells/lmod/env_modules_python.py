"""`module` for Python programs that import it from $MODULESHOME/init."""

# Clusters still run Python 3.6, which lacks the newer spellings.
# ruff: noqa: UP006, UP022, UP035

import os
import subprocess
import sys
from typing import Tuple


def module(*arguments: str) -> Tuple[int, str]:
    """Run a module command on os.environ. Return its status, and what it said."""
    words = [word for argument in arguments for word in argument.split()]
    command = [os.environ["LMOD_CMD"], "python", *words]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, check=False)
    said = done.stderr.decode(errors="replace")
    sys.stderr.write(said)
    exec(done.stdout, {})  # noqa: S102 - running the reply is the calling convention
    return done.returncode, said
