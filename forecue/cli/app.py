"""The ``forecue`` command."""

import gc
import sys
from io import TextIOWrapper

import typer

from forecue.cli import (
    cohorts,
    demo,
    doctor,
    ehr,
    evaluate,
    kafka,
    live,
    privacy,
    recognize,
    replay,
    risk,
    scenario,
    serve,
    sessions,
    train,
)
from forecue.errors import ForecueError

app = typer.Typer(
    help="Listens to a medical simulation, ticks the checklist and says what to prepare next.\n\n"
    "For training and research. It is not a medical device.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # its tracebacks show local values, such as what was said
)
app.add_typer(serve.app)
app.add_typer(demo.app)
app.add_typer(replay.app)
app.add_typer(live.app)
app.add_typer(recognize.app)
app.add_typer(risk.app)
app.add_typer(doctor.app)
app.add_typer(privacy.app)
app.add_typer(kafka.app)
app.add_typer(sessions.app, name="sessions")
app.add_typer(scenario.app, name="scenario")
app.add_typer(cohorts.app, name="cohorts")
app.add_typer(ehr.app, name="ehr")
app.add_typer(train.app, name="train")
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale cannot spell
    try:
        app()
    except ForecueError as error:
        sys.exit(f"forecue: {error}")
    except OSError as error:
        sys.exit(f"forecue: {error.filename or 'the system'}: {error.strerror or error}.")
