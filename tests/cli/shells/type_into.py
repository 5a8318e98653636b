"""type_into.py SHELL LINE: types a line into a shell on a terminal, and prints what it shows."""

import os
import pty
import sys

shell, line = sys.argv[1:]
child, terminal = pty.fork()
if not child:
    os.execv(shell, [shell])
os.write(terminal, line.encode() + b"\n")
try:
    while shown := os.read(terminal, 4096):
        sys.stdout.buffer.write(shown)
except OSError:
    pass  # Reading fails once the shell has closed its terminal.
