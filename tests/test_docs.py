"""The manual's commands parse and run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from typer.main import get_command

from benchmarks import wide_jobs
from forecue.cli.app import app
from forecue.cli.demo import DEMO
from forecue.tables.writing import write_table
from tests import manual
from tests.cli.commands import forecue
from tests.needs import ROOT

CLI = get_command(app)
SERVED = {"serve", "live", "worker", "watch", "publish", "ehr publish"}  # they have their own tests
# An example is parsed, and not run, if it holds one of these.
NOT_RUN = {
    "--download": "needs the network",
    "recording.mp3": "needs the speech model",
    "prolonged-seizure": "tests/cli/test_scenario.py runs it on the guide's pack",
    "ratings.csv": "needs two raters' grades from the console",
    **dict.fromkeys(["50salads.csv", "egoems.csv", "events.csv.gz", "omop/"], "a public data set"),
}
# Added to an example, so that it fits one model or fold where a user's fits many.
SHORTER = {
    "evaluate anticipation": ["--model", "markov"],
    "evaluate risk": ["--fold", "1"],
    "train anticipator": ["--holdout", "0", "--force"],
    "train risk": ["--model", "dg-rnn"],
}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def find(arguments):
    """Return the command that the arguments name, its name, and the arguments left for it."""
    command, name, rest = CLI, [], list(arguments)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        assert rest[0] in command.commands, f"no such command: {shlex.join(arguments)}"
        name.append(rest.pop(0))
        command = command.commands[name[-1]]
    return command, " ".join(name), rest


def parsed(arguments):
    """Check the options and their values as the command would, and return its name."""
    command, name, rest = find(arguments)
    command.make_context(name, rest)
    return name


def command_names(command=CLI, name=()):
    for word, below in command.commands.items():
        if hasattr(below, "commands"):
            yield from command_names(below, (*name, word))
        else:
            yield " ".join((*name, word))


@each(manual.PAGES)
def test_every_relative_link_and_anchor_resolves(page):
    broken = []
    for link, code in manual.links(page):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists() or (url.fragment and url.fragment not in manual.anchors(target)):
            broken.append(link)
        elif target.suffix == ".py" and re.fullmatch(r"[\w.]+", code) and code != target.name:
            defined = re.findall(r"(?m)^\s*(?:def |class )?(\w+) ?[(:=]", target.read_text("utf-8"))
            broken += [f"{name} in {link}" for name in code.split(".") if name not in defined]
    assert broken == []


def test_the_readme_lists_every_page():
    linked = {ROOT / link for link, _ in manual.links(ROOT / "README.md")}
    assert set(manual.MANUAL[1:]) - linked == set()


@each(manual.PAGES)
def test_every_command_and_option_in_the_text_exists(page):
    for arguments in manual.mentions(page):
        command, name, rest = find(arguments)
        known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        flags = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(rest)))
        assert flags - known - {"--help"} == set(), f"forecue {name}"


@each(manual.MANUAL)
def test_every_example_parses(page):
    for arguments in manual.examples(page):
        assert parsed(arguments) in set(command_names())


def test_every_command_is_in_the_manual_and_in_the_wide_benchmark():
    written = (a for p in manual.MANUAL for a in (*manual.mentions(p), *manual.examples(p)))
    assert set(command_names()) - {find(arguments)[1] for arguments in written} == set()
    timed = (shlex.split(job.name)[1:] for job in (*wide_jobs.COMMANDS, *wide_jobs.THROUGH_KAFKA))
    assert set(command_names()) - set(map(parsed, timed)) <= {*SERVED, "train reader"}  # an hour


def write_sessions():
    steps = "oxygen", "adrenaline", "fluids", "iv_access"
    rows = [(n, "cardiac_arrest", at * (9 + n), a) for n in range(3) for at, a in enumerate(steps)]
    write_table(Path("log.csv"), ["session", "scenario", "start_s", "action"], rows)
    Path("recordings").mkdir()
    for n in range(2):
        said = [(5, "Oxygen is on."), (30 + n, "Adrenaline is in."), (60, "No pulse.")]
        write_table(Path(f"recordings/drill{n}.csv"), ["start_s", "text"], said)
    truth = [(f"drill{n}", 5, "oxygen") for n in range(2)]
    write_table(Path("truth.csv"), ["session", "time_s", "concept"], truth)
    Path("labelled.tsv").write_text("utterance\tconcept\tstatus\nOxygen is on.\toxygen\tdone\n")
    Path("forecue/cli").mkdir(parents=True)
    for copy in "drill.vtt", "session.vtt", "forecue/cli/demo.vtt":
        shutil.copy(DEMO, copy)


def write_records():
    """Every fourth patient develops heart failure, and the rest are their controls."""
    early = [(f"p-{n}", "2010-01-01", "ICD10:J06.9" if n % 4 else "ICD10:I10") for n in range(48)]
    late = [(f"p-{n}", "2015-01-01", "ICD10:M17.9" if n % 4 else "ICD10:I50.9") for n in range(48)]
    header = ["patient", "date", "code"]
    write_table(Path("events.csv"), header, early)
    Path("records").mkdir()
    write_table(Path("records/events.csv"), header, early + late)
    labels = [(f"p-{n}", int(n % 4 == 0), n // 4) for n in range(48)]
    write_table(Path("cohort.csv"), ["patient", "label", "match_group"], labels)


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """Make the files and the store that examples speak of. Return what their placeholders mean."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("forecue.models.risk.training.LEAST_STEPS", 1)  # an epoch is one batch
    write_sessions()
    write_records()
    assert forecue("ehr", "import", "records").code == 0
    session = forecue("replay", "recordings/drill0.csv", "-s", "anaphylaxis", "--json").json
    ids = dict.fromkeys(["3fa9", "3f9a", "ID", "[ID]"], session["session"])
    return {**ids, "PATH": "records", "PATIENT": "p-1", "1152": "p-1", "[PREFIX]": "p"}


def runnable(page):
    examples = manual.examples(page)
    return [a for a in examples if find(a)[1] not in SERVED and not NOT_RUN.keys() & set(a)]


@each([page for page in manual.MANUAL if runnable(page)])
def test_the_examples_run_in_the_order_of_their_page(page, stand_ins):
    for arguments in runnable(page):
        shorter = SHORTER.get(find(arguments)[1], [])
        result = forecue(*(stand_ins.get(word, word) for word in arguments), *shorter)
        assert result.code == 0, f"forecue {shlex.join(arguments)}\n{result.err}"
