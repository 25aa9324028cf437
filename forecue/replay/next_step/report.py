"""The report of ``forecue evaluate anticipation``."""

from collections.abc import Callable, Sequence
from operator import attrgetter

from forecue.replay.next_step.evaluation import Anticipation, F1Scores, ModelResult
from forecue.replay.next_step.metrics import Reliability
from forecue.replay.next_step.out_of_fold_lead_times import LeadTimes
from forecue.reports import lead_times as prompts
from forecue.reports.charts import Intervals, Lines
from forecue.reports.document import Cell, Report, Section, Table, counted, duration, estimate
from forecue.reports.plots import plot
from forecue.stats.lead_times import Foresight

_TASKS: dict[str, Callable[[ModelResult], F1Scores]] = {
    "One step": attrgetter("one_step"),
    "Two steps": attrgetter("two_step"),
    "Two steps, given the first": attrgetter("two_step_given_first"),
}
_FEWEST_IN_BIN = 5


def prediction_report(result: Anticipation, source: Sequence[str], leads: LeadTimes) -> Report:
    best = result.models[result.default]
    return Report(
        "Next-step prediction",
        [
            *source,
            counted(result.sessions, "session"),
            counted(result.labels, "action"),
            f"{result.folds} folds over {counted(result.groups, result.grouped_by)}",
        ],
        [
            (f"One-step F1, {result.default}", estimate(best.one_step.micro_f1)),
            ("Two-step F1", estimate(best.two_step.micro_f1)),
            (f"Precision at τ = {result.tau:g}", estimate(best.next_step.precision)),
            ("Share of steps above τ", estimate(best.next_step.coverage)),
        ],
        [
            _micro(result),
            *_differences(result),
            _macro(result),
            _reliability(result),
            *([_lead_times(result, leads)] if leads else []),
            _models(result),
        ],
    )


def _by_model(
    result: Anticipation, headings: Sequence[str], cells: Callable[[ModelResult], Sequence[Cell]]
) -> Table:
    rows = [(Cell(name, each.role), *cells(each)) for name, each in result.models.items()]
    return Table(("Model", *headings), rows, stressed=[list(result.models).index(result.default)])


def _micro(result: Anticipation) -> Section:
    note = (
        f"Out-of-fold predictions, pooled: {result.targets[0]:,} one step ahead and "
        f"{result.targets[1]:,} two steps ahead. The last column is an easier task: the model is "
        "told the true step in between, as the paper's may have been. Small figures are 95% "
        f"intervals from a bootstrap over {result.grouped_by}s."
    )
    table = _by_model(
        result, list(_TASKS), lambda each: [estimate(of(each).micro_f1) for of in _TASKS.values()]
    )
    charts = [
        Intervals(task, "Micro-F1", {"": {n: of(m).micro_f1 for n, m in result.models.items()}})
        for task, of in list(_TASKS.items())[:2]
    ]
    caption = "These intervals are not paired, so their overlap does not compare two models."
    return Section("Micro-F1", note, [table], [plot(caption, *charts)])


def _differences(result: Anticipation) -> list[Section]:
    others = {name: each for name, each in result.models.items() if each.role != "baseline"}
    if not others or len(others) == len(result.models):
        return []
    first = next(iter(others.values()))
    headings = [f"{task}: {of(first).best_baseline}" for task, of in _TASKS.items()]
    rows = [
        (
            Cell(name),
            *(estimate(of(each).over_baseline, "{:+.3f}".format) for of in _TASKS.values()),
        )
        for name, each in others.items()
    ]
    charts = [
        Intervals(
            f"{task}, over {of(first).best_baseline}",
            "Difference in micro-F1",
            {"": {name: of(each).over_baseline for name, each in others.items()}},
            marks=[0],
        )
        for task, of in list(_TASKS.items())[:2]
    ]
    note = (
        "Paired differences in micro-F1 from the baseline that did best on each task. "
        "Where an interval includes 0, the difference may be chance."
    )
    plots = [plot("Right of the dashed line, a model is ahead of the baseline.", *charts)]
    return [Section("Against the best baseline", note, [Table(("Model", *headings), rows)], plots)]


def _macro(result: Anticipation) -> Section:
    table = _by_model(
        result, list(_TASKS), lambda each: [estimate(of(each).macro_f1) for of in _TASKS.values()]
    )
    return Section("Macro-F1", "The mean over actions, so rare ones count as much.", [table])


def _reliability(result: Anticipation) -> Section:
    def cells(each: ModelResult) -> list[Cell]:
        soon = each.within_two
        return [
            estimate(each.next_step.precision),
            estimate(each.next_step.coverage),
            Cell(f"{each.next_step.error:.3f}"),
            estimate(soon.precision if soon else None),
        ]

    def chart(title: str, of: Callable[[ModelResult], Reliability | None]) -> Lines:
        series = {
            name: [(b.predicted, b.observed) for b in each.bins if b.count >= _FEWEST_IN_BIN]
            for name in shown
            if (each := of(result.models[name]))
        }
        return Lines(title, "Stated", "Came true", series, result.tau, shares=True, diagonal=True)

    default = result.models[result.default]
    wanted = result.default, "ipg", default.one_step.best_baseline
    shown = [name for name in dict.fromkeys(wanted) if name and name in result.models]
    charts = [chart("The next step", attrgetter("next_step"))]
    if default.within_two:
        charts.append(chart("Any action, within two steps", attrgetter("within_two")))
    note = (
        f"Precision is how often a next step stated above τ = {result.tau:g} came, and coverage is "
        "the share of steps with such a prediction. Calibration error is the mean gap between "
        "stated and true probability. The last column is for any action within two steps, which "
        "is what live advice uses."
    )
    headings = "Precision", "Coverage", "Calibration error", "Precision within two"
    caption = (
        f"On the diagonal, a probability means what it says. Bins of under {_FEWEST_IN_BIN} "
        "predictions are not drawn."
    )
    table = _by_model(result, headings, cells)
    return Section("Precision and calibration", note, [table], [plot(caption, *charts)])


def _lead_times(result: Anticipation, leads: LeadTimes) -> Section:
    def cells(each: Foresight) -> Sequence[Cell]:
        foreseen, lead, *others = prompts.cells(each)
        spread = "" if each.sd_s is None else f", SD {duration(each.sd_s)}"
        return foreseen, Cell(lead.text + spread, lead.detail), *others

    rows = [
        (Cell(name), Cell(str(k)), *cells(each))
        for name, by_k in leads.items()
        for k, each in by_k.items()
    ]
    note = (
        f"The out-of-fold prompts of {result.default}, with no pack and no safety rule. A prompt "
        f"stands while its action is above τ = {result.tau:g} within k steps, and is false if it "
        f"ends without it. {prompts.UPPER_BOUND.removesuffix('.')} with --preparation."
    )
    table = Table(("Action", "k", *prompts.HEADINGS), rows, words=2)
    return Section("Lead time, before the safety rules", note, [table])


def _models(result: Anticipation) -> Section:
    rows = [(name, each.role, each.description) for name, each in result.models.items()]
    table = Table(("Model", "Role", "What it is"), rows, words=3)
    return Section("Models", "IPG is the implicit procedure graph.", [table], in_terminal=False)
