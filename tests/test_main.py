"""How the process ends when it is stopped, or when nobody reads its output."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from forecue.cli.demo import DEMO

STOPPED = "forecue: stopped before the end.\n"


def run_as_a_command(body, folder):
    """Run the process with these lines in place of the command line."""
    script = dedent("""
        import os, signal, sys, time, types
        import forecue.__main__, forecue.cli
        forecue.cli.app = types.SimpleNamespace(main=lambda: exec(sys.argv[1], globals()))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        forecue.__main__.main()
    """)
    command = sys.executable, "-c", script, dedent(body)
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=30)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_closes_what_is_open_and_says_so_once(number, tmp_path):
    body = f"""
        try:
            signal.raise_signal({int(number)})
        finally:
            print("closed")
    """
    done = run_as_a_command(body, tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (128 + number, "closed\n", STOPPED)


def test_a_stop_waits_for_a_compiled_module_that_is_being_loaded(tmp_path):
    body = """
        import _imp, importlib.machinery
        _imp.exec_dynamic = lambda _: (signal.raise_signal(2), print("whole"))
        importlib.machinery.ExtensionFileLoader("name", "path").exec_module(None)
        time.sleep(20)
    """
    done = run_as_a_command(body, tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (130, "whole\n", STOPPED)


@pytest.mark.parametrize(
    "body",
    [
        """
        class Finalised:
            def __del__(self):
                signal.raise_signal(2)
        Finalised()
        time.sleep(20)
        """,
        """
        try:
            signal.raise_signal(2)
        except KeyboardInterrupt:
            raise RuntimeError("what a library made of it")
        """,
    ],
    ids=["dropped", "turned into another error"],
)
def test_a_stop_that_goes_astray_still_ends_the_same_way(body, tmp_path):
    done = run_as_a_command(body, tmp_path)
    assert (done.returncode, done.stderr) == (130, STOPPED)


def test_a_command_runs_with_no_output_at_all():
    script = '"$0" -m forecue scenario list --json >&-'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_error_without_a_stop_is_not_hidden(tmp_path):
    assert "ZeroDivisionError" in run_as_a_command("1 / 0", tmp_path).stderr


def test_a_reader_that_has_left_costs_neither_the_report_nor_a_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    report = tmp_path / "debrief.html"
    command = sys.executable, "-m", "forecue", "replay", DEMO, "-sbradycardia", "--report", report
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr, report.exists()) == (1, f"Wrote {report}\n", True)


@pytest.mark.parametrize("command", ["live", "replay"])
def test_the_shell_completes_a_scenario_s_id(command, monkeypatch):
    monkeypatch.setenv("_FORECUE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"forecue {command} -s br")
    monkeypatch.setenv("COMP_CWORD", "3")
    program = Path(sys.executable).with_name("forecue")
    assert subprocess.check_output([program], text=True).split() == ["bradycardia"]
