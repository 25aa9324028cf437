"""``forecue recognize``: what each line of a file is understood to say."""

from pathlib import Path
from typing import Annotated

import typer

from forecue.cli.options import SCENARIO_HELP, FileOptions, grouped
from forecue.cli.output import JsonFlag, console, plain, print_json, table

OptionalScenario = Annotated[
    str | None,
    typer.Option("--scenario", "-s", help=SCENARIO_HELP, show_default="the core vocabulary"),
]

app = typer.Typer()


@app.command()
@grouped
def recognize(
    file: Annotated[Path, typer.Argument(help="An utterance a line, subtitles, or a table.")],
    reading: FileOptions,
    scenario: OptionalScenario = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the concepts in each line, on its own, and what is said of them."""
    from forecue.formats.utterances import read_lines
    from forecue.packs.library import open_scenario
    from forecue.replay.recognition.scores import line_reader

    read = line_reader(open_scenario(scenario) if scenario else None)
    lines = [(text, read(text)) for text in read_lines(file, reading.columns)]
    if as_json:
        print_json(
            [
                {"text": text, "found": [m.model_dump(exclude_none=True) for m in found]}
                for text, found in lines
            ]
        )
        return
    results = table(None, "Utterance", "Found")
    for text, found in lines:
        said = (f"{m.concept}{f' {m.dose}' if m.dose else ''}: {m.status}" for m in found)
        results.add_row(plain(text), "\n".join(said) or "nothing")
    console().print(results)
