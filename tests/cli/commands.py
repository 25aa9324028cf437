"""Runs the command line in this process, as a user would type it."""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from unittest.mock import patch

from forecue.cli.app import main


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line with which bad input was refused."""
        assert (self.code, self.out) == (1, "")
        [line] = self.err.splitlines()
        return line


def forecue(*arguments):
    out, err, code = StringIO(), StringIO(), 0
    argv = ["forecue", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as ended:
            code = ended.code or 0
    if isinstance(code, str):
        return Result(1, out.getvalue(), f"{err.getvalue()}{code}\n")
    return Result(code, out.getvalue(), err.getvalue())


def done(session, concept):
    actions = session["actions"]
    return [a["time_s"] for a in actions if (a["concept"], a["status"]) == (concept, "done")]
