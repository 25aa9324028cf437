"""The messages that a session is sent: one flat JSON object each."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError
from pydantic_core import from_json

from forecue.errors import ForecueError
from forecue.packs.loading import bundled, load_bundled
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    AdvisoryAnswered,
    Attendance,
    ClockTicked,
    CompressionsChanged,
    Input,
    Instruction,
    MicrophoneChanged,
    Options,
    PatientDescribed,
    QuestionAnswered,
    ScenarioBounded,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.scenario import MAX_RUN_STEPS, Scenario, Stage
from forecue.procedure.values import DEFAULT_GUIDELINE, GUIDELINES, Guideline, Name, Text, Value

VERSION = 1
WORKER = "forecue-worker"  # the origin of what workers publish
CONSOLE = "forecue-console"  # and of what an instructor sends from the console
MAX_BYTES = 512 * 1024
MAX_COURSE_DEPTH = 12

Identifier = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f-\x9f]+$", max_length=200)]
Code = Literal[
    "malformed",
    "oversized",
    "unknown_version",
    "invalid",
    "unknown_patient",
    "session_full",
    "failed",
]
Parsed = TypeVar("Parsed", bound=Value)

_IDENTIFIER: TypeAdapter[str] = TypeAdapter(Identifier)


class RefusedError(ForecueError):
    """A message that cannot be used, however often it is sent."""

    def __init__(self, code: Code, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Envelope(Value):
    """The fields that any message may have."""

    version: Literal[1] = 1
    session: Identifier | None = Field(None, description="By default, the message's key.")
    id: Identifier | None = Field(None, description="A repeat, with the same content, counts once.")
    origin: Name | None = Field(None, description="Names the sender, whose ids are its own.")


class Start(Value):
    """Starts a session."""

    scenario: Name | Scenario = Field(description="A bundled id, or a whole resolved scenario.")
    guideline: Guideline | None = Field(None, description="For a bundled scenario.")
    options: Options = Options()
    title: Text = ""
    attendance: Attendance = Attendance()
    patient: Identifier | None = Field(None, description="Whose health record the session reads.")
    live: bool = Field(True, description="Whether the worker moves the clock through silence.")


TYPES: dict[str, type[Start | Input]] = {
    "start": Start,
    "speech": SpeechHeard,
    "action": ActionReported,
    "correction": ActionCorrected,
    "answer": AdvisoryAnswered,
    "patient": PatientDescribed,
    "bounds": ScenarioBounded,
    "verdict": QuestionAnswered,
    "microphone": MicrophoneChanged,
    "compressions": CompressionsChanged,
    "tick": ClockTicked,
    "end": SessionEnded,
}
_TYPE_NAMES: dict[type, str] = {kind: name for name, kind in TYPES.items()}
_AS_REQUESTED = "options", "title", "attendance", "patient"


@dataclass(frozen=True, slots=True)
class Received:
    session: str
    id: str | None
    message: StartRequested | Input
    untimed: bool = False  # it had no ``time_s``, so the time of its arrival counts
    live: bool = False
    origin: str | None = None
    content: str = field(default="", compare=False)  # equal in two messages that say the same


class Heading(NamedTuple):
    """What a message says of itself, as far as that can be read even if it is refused."""

    session: str | None = None
    id: str | None = None
    origin: str | None = None
    type: str | None = None

    @property
    def is_start(self) -> bool:
        return self.type == "start"


def heading_of(value: bytes | None) -> Heading:
    with suppress(ValueError):
        fields = from_json((value or b"")[:MAX_BYTES], allow_partial=True, cache_strings="keys")
        if isinstance(fields, dict):
            found = map(fields.get, Heading._fields)
            return Heading(*(each[:200] if isinstance(each, str) else None for each in found))
    return Heading()


def session_of(key: bytes | None, value: bytes | None) -> str | None:
    """Return the session that a message is for, if it names a possible one."""
    with suppress(RefusedError):
        named = key.decode(errors="surrogateescape") if key else heading_of(value).session
        return check_session(named or "")
    return None


def content_of(body: Value | None, untimed: bool) -> str:
    """An instruction that is sent again bears the time of sending, so that does not count."""
    ignored = {"time_s"} if untimed or isinstance(body, Instruction) else set()
    fields = body and body.model_dump(mode="json", exclude=ignored, exclude_defaults=True)
    return json.dumps([_TYPE_NAMES.get(type(body)), fields], sort_keys=True)


def check_session(session: str) -> str:
    try:
        return _IDENTIFIER.validate_python(session)
    except ValidationError:
        raise RefusedError("invalid", "A session's id is 1 to 200 printable characters.") from None


def encode(
    message: StartRequested | Input, envelope: Envelope, *, live: bool = False, now: bool = False
) -> bytes:
    body: Start | Input
    if isinstance(message, StartRequested):
        scenario = message.scenario
        _check_course(scenario.course)
        body = Start(
            scenario=scenario.id if scenario.bundled else scenario,
            guideline=scenario.guideline,
            live=live,
            **{name: getattr(message, name) for name in _AS_REQUESTED},
        )
    else:
        body = message
    fields = {"type": _TYPE_NAMES[type(body)]}  # first, so that a rejection's excerpt shows it
    fields |= body.model_dump(mode="json", exclude={"type", "time_s"} if now else {"type"})
    fields |= envelope.model_dump(exclude_none=True)
    return _within_size(json.dumps(fields, separators=(",", ":")).encode())


def decode(key: bytes | None, value: bytes | None) -> Received | None:
    """Read a message, or raise ``RefusedError``. A worker's own output reads as ``None``."""
    fields = json_of(value)
    if not isinstance(fields, dict):
        raise RefusedError("malformed", "The message must be a JSON object.")
    if fields.get("origin") == WORKER and "event" in fields:
        return None
    check_version(fields)
    envelope = parsed(Envelope, {n: fields.pop(n) for n in Envelope.model_fields if n in fields})
    session = _session(key, envelope)
    name = fields.pop("type", "action" if "concept" in fields else "speech")
    if not isinstance(name, str) or name not in TYPES:
        raise RefusedError("invalid", f"type: it must be one of {', '.join(TYPES)}.")
    untimed = name != "start" and fields.get("time_s") is None
    body = parsed(TYPES[name], {**fields, "time_s": 0} if untimed else fields)
    origin, content = envelope.origin, content_of(body, untimed) if envelope.id else ""
    if isinstance(body, Start):
        asked = {name: getattr(body, name) for name in _AS_REQUESTED}
        request = StartRequested(scenario=_scenario(body), **asked)
        return Received(session, envelope.id, request, False, body.live, origin, content)
    assert isinstance(body, Input)
    return Received(session, envelope.id, body, untimed, False, origin, content)


def _within_size(value: bytes) -> bytes:
    if len(value) > MAX_BYTES:
        cause = f"The message has {len(value):,} bytes, and the limit is {MAX_BYTES:,}."
        raise RefusedError("oversized", cause)
    return value


def json_of(value: bytes | None) -> object:
    try:
        return from_json(_within_size(value or b""), allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise RefusedError("malformed", f"The message is not JSON: {error}.") from None


def check_version(fields: dict[str, Any]) -> None:
    if fields.get("version", VERSION) != VERSION:
        raise RefusedError("unknown_version", f"This release reads only version {VERSION}.")


def parsed(kind: type[Parsed], fields: dict[str, Any]) -> Parsed:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        # Of a union's errors, the deepest comes from the member that the sender meant.
        fault = max(error.errors(include_url=False), key=lambda each: len(each["loc"]))
        place = ".".join(str(part) for part in fault["loc"] if "[" not in str(part))
        code: Code = "oversized" if fault["type"] == "string_too_long" else "invalid"
        cause = fault["msg"].removeprefix("Value error, ")[:500]
        raise RefusedError(code, f"{place[:200] or 'The message'}: {cause}.") from None


def _session(key: bytes | None, envelope: Envelope) -> str:
    if not key:
        if envelope.session is None:
            raise RefusedError("invalid", "Name the session in the message's key or its 'session'.")
        return envelope.session
    session = check_session(key.decode(errors="surrogateescape"))
    if envelope.session not in (None, session):
        raise RefusedError("invalid", "session: it differs from the message's key.")
    return session


def _scenario(start: Start) -> Scenario:
    if isinstance(start.scenario, str):
        try:
            return load_bundled(start.scenario, start.guideline or DEFAULT_GUIDELINE)
        except ForecueError:
            if start.guideline not in (None, *GUIDELINES):
                raise RefusedError(
                    "invalid", f"guideline: it must be {' or '.join(GUIDELINES)}."
                ) from None
            choices = ", ".join(bundled())
            raise RefusedError("invalid", f"scenario: the bundled ones are {choices}.") from None
    if start.guideline not in (None, start.scenario.guideline):
        raise RefusedError("invalid", "guideline: it differs from the scenario's own.")
    _check_course(start.scenario.course)
    return start.scenario.model_copy(update={"bundled": False})


def _check_course(course: Stage) -> None:
    if _depth(course) > MAX_COURSE_DEPTH:
        raise RefusedError("oversized", f"course: it is nested over {MAX_COURSE_DEPTH} deep.")
    if course.longest_run() > MAX_RUN_STEPS:
        raise RefusedError("oversized", f"course: it can run to over {MAX_RUN_STEPS:,} steps.")


def _depth(stage: Stage) -> int:
    return 1 + max((_depth(each) for each in stage.steps if isinstance(each, Stage)), default=0)
