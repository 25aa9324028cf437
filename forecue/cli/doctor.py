"""``forecue doctor``: checks each part that a session needs, and says what to do if it fails."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Annotated

import typer

from forecue.api.store import open_log
from forecue.cli.kafka import KafkaOption
from forecue.cli.live import MicrophoneOption
from forecue.cli.options import DatabaseOption, SpeechOptions, grouped, runtime_of
from forecue.cli.output import JsonFlag, console, plain, print_json, table
from forecue.errors import ForecueError

SILENT_DB = -80
CLIPPING_DB = -6

app = typer.Typer()


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


@app.command()
@grouped
def doctor(
    speech: SpeechOptions,
    microphone: MicrophoneOption = None,
    download: Annotated[
        bool, typer.Option("--download", help="Fetch the speech model if it is missing.")
    ] = False,
    database: DatabaseOption = None,
    kafka: KafkaOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the microphone, the models, the device, the database and the broker."""
    checks = [
        _check("microphone", lambda: _microphone(microphone)),
        _check("speech model", lambda: _speech_model(speech, download=download)),
        _check("scenario models", _scenario_models),
        _check("device", lambda: _device(speech)),
        _check("database", lambda: _database(database)),
        _check("broker", lambda: _broker(kafka)),
    ]
    healthy = all(check.ok for check in checks)
    if as_json:
        print_json({"ok": healthy, "checks": [asdict(check) for check in checks]})
    else:
        results = table(None, "Part", "", "Result")
        for check in checks:
            mark, style = ("ok", "") if check.ok else ("FAILED", "red")
            results.add_row(check.name, mark, plain(check.detail), style=style)
        console().print(results)
    raise typer.Exit(0 if healthy else 1)


def _check(name: str, examine: Callable[[], str]) -> Check:
    try:
        return Check(name, ok=True, detail=examine())
    except ForecueError as error:
        return Check(name, ok=False, detail=str(error))


def _microphone(choice: str | None) -> str:
    from forecue.speech.devices import choose_microphone, list_microphones
    from forecue.speech.microphone import measure_level

    devices = list_microphones()
    name, level = choose_microphone(choice, devices).name, measure_level(choice)
    offered = "Inputs: " + "; ".join(f"{each.number} ({each.name})" for each in devices) + "."
    if level < SILENT_DB:
        raise ForecueError(
            f"{name} is silent. Unmute it, let the terminal use it, or choose another with "
            f"--microphone. {offered}"
        )
    if level > CLIPPING_DB:
        raise ForecueError(
            f"{name} is so loud ({level:.0f} dB) that it distorts. Turn its gain down."
        )
    return f"{name} hears {level:.0f} dB. Speech should reach -35 dB or more. {offered}"


def _speech_model(options: SpeechOptions, *, download: bool) -> str:
    from forecue.speech.recognizers import model_is_on_disk

    runtime = runtime_of(options)
    settings = runtime.speech
    if not (download or model_is_on_disk(settings)):
        raise ForecueError(
            f"{settings.model} is not on this computer. Run `forecue doctor --download` once "
            "while online, or name its folder with --speech-model."
        )
    runtime.load_recognizer(hints=())
    return f"{settings.model} loads, and needs no network."


def _scenario_models() -> str:
    from forecue.packs.loading import bundled, load_bundled

    for name in bundled():
        runtime_of().model_for(load_bundled(name)).within([], k=2)
    return f"The models of all {len(bundled())} packs load and predict."


def _device(options: SpeechOptions) -> str:
    import torch

    from forecue.devices import torch_device

    if torch_device(runtime_of(options).settings.device) == "cuda":
        return f"CUDA on {torch.cuda.get_device_name()}, with torch {torch.__version__}."
    return f"The CPU, with torch {torch.__version__}."


def _database(url: str | None) -> str:
    from forecue.store.tables import heads

    with open_log(url) as log, log.database.writing() as connection:
        connection.execute(heads.delete().where(heads.c.length < 0))  # a write that changes nothing
        return f"{log.database.name} can be read and written."


def _broker(address: str | None) -> str:
    from forecue.settings import Settings

    if not Settings(kafka=address).kafka:
        return "None is set, so sessions run on this computer."
    from forecue.streams.cluster import Cluster

    cluster = Cluster(address)
    return f"Kafka at {cluster.kafka} has its topics, of {cluster.ensure_topics()} partitions each."
