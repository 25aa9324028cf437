"""Groups of options that several commands share."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from forecue.cli.output import Terminal
from forecue.formats.columns import Columns, Kind
from forecue.tables.dates import DateOrder
from forecue.tables.headings import TimeFormat
from forecue.tables.numerals import DecimalMark

if TYPE_CHECKING:
    from forecue.api.runtime import Runtime
    from forecue.ehr import RecordOptions
    from forecue.procedure.events import StartRequested
    from forecue.procedure.scenario import Scenario

DatabaseOption = Annotated[
    str | None,
    typer.Option(help="A SQLite or PostgreSQL URL.", show_default="FORECUE_DATABASE"),
]
DeviceOption = Annotated[
    Literal["auto", "cpu", "cuda"] | None,
    typer.Option(help="What to compute on.", show_default="auto"),
]
GuidelineOption = Annotated[
    str | None,
    typer.Option(
        help="aha, erc, or a pack's own variant.",
        parser=str.lower,
        metavar="NAME",
        show_default="aha",
    ),
]
SessionPaths = Annotated[
    list[Path] | None,
    typer.Argument(help="Folders or files of sessions.", show_default="the store"),
]
ReportOption = Annotated[
    Path | None, typer.Option(help="Also write the debrief as one HTML file.", metavar="OUT.html")
]
SoundFlag = Annotated[bool, typer.Option("--with-sound", help="Put the voices in the report.")]
SCENARIO_HELP = "An id from `forecue scenario list`, or the path of a .yaml pack."


def scenario_ids() -> list[str]:
    """For the shell's completion. Where none matches, it goes on to the names of files."""
    from forecue.packs.library import home_library

    return [file.id for file in home_library().files()]


_SCENARIO = typer.Option("--scenario", "-s", help=SCENARIO_HELP, autocompletion=scenario_ids)
ScenarioOption = Annotated[str, _SCENARIO]
OptionalScenario = Annotated[str | None, _SCENARIO]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as its fields, and build it again."""
    own = signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
    }

    @wraps(command)
    def run(**given: Any) -> None:
        built = {
            name: group(**{field.name: given.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**given, **built)

    flat = [
        parameter.replace(kind=Parameter.KEYWORD_ONLY)
        for name, p in own.items()
        for parameter in (signature(groups[name]).parameters.values() if name in groups else [p])
    ]
    run.__signature__ = signature(command).replace(parameters=flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


def _option(panel: str, text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **settings)


@dataclass(frozen=True)
class AdviceOptions:
    guideline: GuidelineOption = None
    mode: Annotated[
        Literal["coach", "silent", "exam"] | None,
        _option("Advice", "Who sees advice during the session.", show_default="coach"),
    ] = None
    tau: Annotated[
        float | None,
        _option("Advice", "The model advises above this probability.", show_default="0.75"),
    ] = None
    k: Annotated[
        int | None,
        _option("Advice", "Steps that the model looks ahead.", "--k", "-k", show_default="2"),
    ] = None
    start_s: Annotated[
        float | None,
        _option(
            "Advice",
            "When the scenario starts.",
            "--start",
            metavar="SECONDS",
            show_default="as heard",
        ),
    ] = None
    end_s: Annotated[
        float | None,
        _option("Advice", "When it ends.", "--end", metavar="SECONDS", show_default="as heard"),
    ] = None

    def start(
        self, scenario: "Scenario | str", title: str, people: "PeopleOptions | None" = None
    ) -> "StartRequested":
        from forecue.api.starting import request_start

        return request_start(scenario, title, **asdict(self), **asdict(people or PeopleOptions()))


@dataclass(frozen=True)
class PeopleOptions:
    learners: Annotated[
        list[str] | None, _option("People", "Who takes part; repeatable.", "--learner")
    ] = None
    room: Annotated[str | None, _option("People", "Where the session is held.")] = None
    patient: Annotated[
        str | None,
        _option("People", "An id from `forecue ehr import`, or `demo`.", metavar="ID"),
    ] = None
    age: Annotated[
        float | None, _option("People", "The patient's age: 0.5 is six months.", metavar="YEARS")
    ] = None
    weight: Annotated[float | None, _option("People", "The patient's weight.", metavar="KG")] = None


@dataclass(frozen=True)
class EngineOptions:
    database: DatabaseOption = None
    model: Annotated[
        Path | None,
        _option("Advice", "A trained anticipator, in place of the pack's own."),
    ] = None
    risk_model: Annotated[
        Path | None,
        _option("Advice", "Scores the patient.", show_default="from `forecue train risk`"),
    ] = None
    prevalence: Annotated[
        float | None,
        _option("Advice", "The outcome's share in your population, to give risk as a probability."),
    ] = None


@dataclass(frozen=True)
class SpeechOptions:
    recognizer: Annotated[
        Literal["whisper", "vosk"] | None,
        _option("Speech", "What turns speech into text.", show_default="whisper"),
    ] = None
    speech_model: Annotated[str | None, _option("Speech", "Its model, by name or folder.")] = None
    device: DeviceOption = None


def runtime_of(*groups: EngineOptions | SpeechOptions, **flags: Any) -> "Runtime":
    """Only a command that passes ``kafka`` heeds FORECUE_KAFKA."""
    from forecue.api.runtime import Runtime

    given = {name: value for group in groups for name, value in asdict(group).items()}
    return Runtime(Terminal(), **{"kafka": "", **given, **flags})


_FILE = "Reading the file"


@dataclass(frozen=True)
class FileOptions:
    session: Annotated[str | None, _option(_FILE, "Read only this session of a log.")] = None
    session_column: Annotated[str | None, _option(_FILE, "Names the session.")] = None
    action_column: Annotated[str | None, _option(_FILE, "Names the action.")] = None
    text_column: Annotated[str | None, _option(_FILE, "Holds what was said.")] = None
    start_column: Annotated[str | None, _option(_FILE, "Holds the start time.")] = None
    end_column: Annotated[str | None, _option(_FILE, "Holds the end time.")] = None
    participant_column: Annotated[str | None, _option(_FILE, "Names the participant.")] = None
    scenario_column: Annotated[str | None, _option(_FILE, "Names the scenario.")] = None
    read_as: Annotated[Kind | None, _option(_FILE, "What the annotations are.")] = None
    sheet: Annotated[str | None, _option(_FILE, "The sheet of a workbook.")] = None
    tier: Annotated[list[str] | None, _option(_FILE, "An ELAN tier; repeatable.")] = None
    time_format: Annotated[TimeFormat | None, _option(_FILE, "What times are in.")] = None
    date_order: Annotated[DateOrder | None, _option(_FILE, "How dates are written.")] = None
    time_zone: Annotated[str | None, _option(_FILE, "The zone of clock times.")] = None
    decimal: Annotated[DecimalMark | None, _option(_FILE, "The decimal mark.")] = None

    @property
    def columns(self) -> Columns:
        given = {name.removesuffix("_column"): value for name, value in asdict(self).items()}
        given |= {"session": self.session_column, "only_session": self.session}
        given |= {"kind": given.pop("read_as"), "tiers": tuple(given.pop("tier") or ())}
        return Columns(**given)


@dataclass(frozen=True)
class RecordFileOptions:
    source: Annotated[
        str | None, _option(_FILE, "Goes before each patient's id, to set sources apart.")
    ] = None
    code_system: Annotated[str | None, _option(_FILE, "The system of bare codes.")] = None
    date_order: Annotated[DateOrder | None, _option(_FILE, "How dates are written.")] = None
    time_zone: Annotated[
        str | None, _option(_FILE, "The zone of times without one.", show_default="UTC")
    ] = None
    sheet: Annotated[str | None, _option(_FILE, "The sheet of a workbook.")] = None

    def options(self) -> "RecordOptions":
        from forecue.ehr import RecordOptions

        return RecordOptions(**asdict(self))
