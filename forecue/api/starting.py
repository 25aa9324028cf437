"""Turns what an instructor chose, on a page, in flags or in Python, into a session's start."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from forecue.errors import ForecueError
from forecue.packs.library import open_scenario
from forecue.procedure.events import Attendance, Options, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import DEFAULT_GUIDELINE, Guideline
from forecue.tables.files import readable

MAX_LEARNERS = 50
_UNPRINTABLE = "Cc", "Cs", "Zl", "Zp"  # Unicode's controls, broken bytes and line breaks


def request_start(
    scenario: Scenario | Path | str,
    title: str = "",
    *,
    guideline: Guideline | None = None,
    learners: Sequence[str] | None = None,
    room: str | None = None,
    patient: str | None = None,
    consent: bool = False,
    usual: Options | None = None,
    **options: object,
) -> StartRequested:
    """``options`` are fields of ``Options``. One that is absent or ``None`` is as in ``usual``."""
    if not isinstance(scenario, Scenario):
        scenario = open_scenario(str(scenario), (guideline or DEFAULT_GUIDELINE).lower())
    names = learner_names([learners] if isinstance(learners, str) else learners or ())
    room = None if room is None else _name("A room's name", room)
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return StartRequested(
            scenario=scenario,
            options=Options(**(usual or Options()).model_dump() | given),
            title=readable(title),
            attendance=Attendance(learners=names, room=room, consent=consent),
            patient=None if patient is None else _name("A patient's id", patient),
        )
    except ValidationError as error:
        fault = error.errors()[0]
        raise ForecueError(
            f"--{str(fault['loc'][0]).removesuffix('_s')}: {fault['msg']}."
        ) from None


def learner_names(listed: Sequence[str]) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(_name("A learner's name", each) for each in listed))
    if len(names) > MAX_LEARNERS:
        raise ForecueError(f"Learners: a session can have at most {MAX_LEARNERS}.")
    return names


def _name(what: str, given: str) -> str:
    name = given.strip()
    if not 0 < len(name) <= 200 or any(unicodedata.category(c) in _UNPRINTABLE for c in name):
        raise ForecueError(f"{what} must be 1 to 200 printable characters.")
    return name
