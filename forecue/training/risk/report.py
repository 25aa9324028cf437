"""The report of ``forecue evaluate risk``."""

from collections.abc import Callable, Mapping, Sequence

from forecue.models.risk.learners import DEFAULT, LINEAR, MODELS, PAPERS
from forecue.reports.charts import Intervals, Lines
from forecue.reports.document import Cell, Report, Section, Table, counted, estimate
from forecue.reports.plots import plot
from forecue.training.risk.contributions import FEWEST_PATIENTS, Contributions
from forecue.training.risk.evaluation import Evaluation, ModelResult

Sweep = Mapping[float, Evaluation]

_SERIES = 3  # that one chart can tell apart
_TOP_CODES = 10
_signed = "{:+.3f}".format
_percent = "{:.1%}".format


def risk_report(
    result: Evaluation, source: Sequence[str], notes: Sequence[str], windows: Sweep, sizes: Sweep
) -> Report:
    cohort, cases = result.tested, sum(result.tested.labels)
    first = next(iter(result.models))
    over = result.models[first].over.get(LINEAR)
    caveats = [Section("Read this first", " ".join(notes))] if notes else []
    return Report(
        f"Risk of {cohort.outcome}",
        [
            *source,
            *["synthetic patients"] * cohort.synthetic,
            counted(cases, "case"),
            counted(len(cohort) - cases, "control"),
            counted(result.folds, "fold") + " of the cohort's own" * result.own_folds,
            f"{cohort.hold_off:g} days held off" if cohort.unit == "days" else "by visit",
        ],
        [
            (f"AUROC, {first}", estimate(result.models[first].auroc)),
            (f"AUROC, {PAPERS}", estimate(result.models[PAPERS].auroc)),
            (f"{first} over {LINEAR}", estimate(over.auroc if over else None, _signed)),
            ("Number of events alone", estimate(result.length["events"])),
        ],
        [
            *caveats,
            _discrimination(result),
            _calibration(result),
            *([_contributions(result.contributions)] if result.contributions else []),
            *([_sweep("Hold-off window", "{:g} days".format, windows)] if windows else []),
            *([_sweep("Training size", "{:.0%}".format, sizes)] if sizes else []),
            _models(result),
        ],
    )


def _by_model(
    result: Evaluation, headings: Sequence[str], cells: Callable[[ModelResult], Sequence[Cell]]
) -> Table:
    rows = [(Cell(name), *cells(each)) for name, each in result.models.items()]
    stressed = [at for at, name in enumerate(result.models) if name == DEFAULT]
    return Table(("Model", *headings), rows, stressed=stressed)


def _discrimination(result: Evaluation) -> Section:
    def cells(each: ModelResult) -> list[Cell]:
        gaps = (each.over.get(other) for other in (LINEAR, PAPERS))
        paired = (estimate(gap.auroc if gap else None, _signed) for gap in gaps)
        return [estimate(each.auroc), estimate(each.auprc), *paired]

    models, share = result.models.items(), sum(result.tested.labels) / len(result.tested)
    gaps = {name: each.over[LINEAR].auroc for name, each in models if LINEAR in each.over}
    charts = (
        Intervals("AUROC", "Mean over folds", {"": {n: m.auroc for n, m in models}}, marks=[0.5]),
        Intervals(f"Over {LINEAR}", "Paired difference in AUROC", {"": gaps}, marks=[0]),
    )
    note = (
        f"Means over the test folds. Chance is 0.5 for AUROC and {share:.2f} for AUPRC. Small "
        "figures are 95% intervals from a bootstrap over match groups. The differences are in "
        "AUROC, and paired: where an interval includes 0, the difference may be chance."
    )
    table = _by_model(result, ("AUROC", "AUPRC", f"Over {LINEAR}", f"Over {PAPERS}"), cells)
    lengths = [(f"Number of {unit}", estimate(auroc)) for unit, auroc in result.length.items()]
    tables = [table, Table(("Length alone", "AUROC"), lengths)]
    caption = "The intervals on the left are not paired, so their overlap compares nothing."
    return Section("Discrimination", note, tables, [plot(caption, *charts)])


def _calibration(result: Evaluation) -> Section:
    def cells(each: ModelResult) -> list[Cell]:
        of = each.calibration
        return [
            *map(estimate, (of.brier, of.observed_over_expected, of.slope)),
            Cell(f"{of.error:.3f}"),
        ]

    shown = [name for name in (DEFAULT, PAPERS, LINEAR) if name in result.models]
    curves = {name: result.models[name].calibration.curve for name in shown}
    chart = Lines("Calibration", "Stated", "Were cases", curves, shares=True, diagonal=True)
    note = (
        "At this cohort's share of cases, which is not the population's. Observed over expected "
        "and the slope should be 1, and a lower slope is overconfident. The error is the mean gap "
        "between stated and observed, in up to ten bins of equal size."
    )
    table = _by_model(result, ("Brier score", "Observed / expected", "Slope", "Error"), cells)
    caption = "On the diagonal, a probability means what it says."
    return Section("Calibration", note, [table], [plot(caption, chart)])


def _contributions(found: Contributions) -> Section:
    top = found.codes[:_TOP_CODES]
    rows = [(e.name or e.code, e.code, f"{e.patients:,}", estimate(e.rate, _percent)) for e in top]
    shares = [[estimate(share, _percent) for share in (found.record_share, found.graph_share)]]
    tables = [
        Table(("Event", "Code", "Patients", "Average rate"), rows, words=2),
        Table(("From the record", "From the graph"), shares, words=0),
    ]
    note = (
        f"A code's rate is what it added to the scores of the test patients who have it (at least "
        f"{FEWEST_PATIENTS}), over all that raised those scores. "
        "It describes the model, and shows no cause."
    )
    return Section(f"What drove {PAPERS}", note, tables)


def _sweep(title: str, show: Callable[[float], str], sweep: Sweep) -> Section:
    names = list(next(iter(sweep.values())).models)
    rows = [
        (Cell(name), *(estimate(at.models[name].auroc) for at in sweep.values())) for name in names
    ]
    rows.append(
        (Cell("Cases tested"), *(Cell(f"{sum(at.tested.labels):,}") for at in sweep.values()))
    )
    graph = [at.contributions.graph_share if at.contributions else None for at in sweep.values()]
    rows.append((Cell("From the graph"), *(estimate(share, _percent) for share in graph)))
    series = [
        (name, {show(value): at.models[name].auroc for value, at in sweep.items()})
        for name in names
    ]
    # With their intervals, the columns would not fit a terminal.
    plain = [[cell.text for cell in row] for row in rows]
    plots = [
        plot(
            "AUROC with 95% intervals.", Intervals(title, "AUROC", dict(series[at : at + _SERIES]))
        )
        for at in range(0, len(series), _SERIES)
    ]
    table = Table(("AUROC", *map(show, sweep)), plain)
    return Section(title, "Every model is trained afresh for each column.", [table], plots)


def _models(result: Evaluation) -> Section:
    rows = [(name, MODELS[name][0], f"{each.cpu_s:.0f}") for name, each in result.models.items()]
    table = Table(("Model", "What it is", "CPU seconds"), rows, words=2)
    return Section(
        "Models", "A blend's time leaves out parts listed here.", [table], in_terminal=False
    )
