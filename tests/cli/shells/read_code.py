"""read_code.py python|json: applies what rmod printed into the file `code`, then runs `env -0`."""

import json
import os
import sys

with open("code") as code:
    if sys.argv[1] == "python":
        exec(code.read())  # noqa: S102 - running the code is what is tested
        assert globals()["_mlstatus"]
    else:
        os.environ.update(json.load(code)["env"])
os.execvp("env", ["env", "-0"])
