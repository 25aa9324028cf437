"""The report of ``forecue evaluate sessions``."""

from collections.abc import Callable

from forecue.procedure.events import Options, StartRequested
from forecue.procedure.scenario import Scenario
from forecue.replay.advice.resuscitation import DOSE_EVERY_S
from forecue.replay.advice.study import Study
from forecue.replay.advice.subjects import Panel
from forecue.reports import lead_times as prompts
from forecue.reports.agreement import EQUATION_5, icc_cell
from forecue.reports.charts import Agreement, Intervals, Lines
from forecue.reports.document import NONE, Cell, Report, Section, Table, counted, duration, estimate
from forecue.reports.plots import plot
from forecue.stats.lead_times import Foresight
from forecue.training.left_out import left_out

_WHO = {
    "system": "Model and timers",
    "model": "Model alone",
    "timers": "Timers alone",
    "model_before_safety": "Model, before the safety rules",
    "team": "Team",
}
_PERCENT = "{:.0%}".format


def advice_report(study: Study, start: StartRequested, panel: Panel) -> Report:
    scenario, options, caveats = start.scenario, start.options, panel.caveats
    pack = f"{scenario.id} ({scenario.guideline.upper()})"
    overall = study.advice["system"].overall
    foreseen, lead, capped, false = prompts.cells(overall)
    return Report(
        f"Advice in {counted(len(study.per_session), 'session')}",
        [pack, f"τ = {options.tau:g}", f"k = {options.k}", panel.model],
        [
            ("Actions foreseen", foreseen),
            ("Mean lead time", lead),
            ("Capped lead time", Cell(capped.text, "at the time to prepare")),
            ("False prompts per session", false),
        ],
        [
            *([Section("Read with care", " ".join(caveats))] if caveats else []),
            _sources(study),
            _actions(study, scenario),
            _horizons(study, scenario),
            _sweep(study, options),
            _defibrillator(study),
            _adrenaline(study),
            _sessions(study),
            *left_out(panel.skipped),
        ],
    )


def _sources(study: Study) -> Section:
    rows = [(_WHO[who], *prompts.cells(advice.overall)) for who, advice in study.advice.items()]
    note = (
        "Where both sources advise an action, the first hides the other, so each is also run "
        "alone, over the actions that it can advise. An action is foreseen if advice for it stood "
        "when it was done. A prompt is false if it ended without its action, even where the team "
        "ignored good advice. Small figures are 95% intervals across participants or sessions."
    )
    return Section("Sources of advice", note, [Table(("Source", *prompts.HEADINGS), rows, 1, [0])])


def _actions(study: Study, scenario: Scenario) -> Section:
    rows = [
        (scenario.concept(name).label, *prompts.cells(each))
        for name, each in study.advice["system"].actions.items()
    ]
    series = {
        _WHO[who]: {
            scenario.concept(name).label: prompts.lead(each)
            for name, each in advice.actions.items()
            if each.n
        }
        for who, advice in study.advice.items()
    }
    means = [each.value or 0 for of in series.values() for each in of.values()]
    # The interval of two or three sessions can be so wide that it would squeeze the rest.
    chart = Intervals("", "Mean lead time (s)", series, limits=(0, 1.6 * max([1, *means])))
    note = (
        "Model and timers together. Lead time runs from the earliest advisory that still stood "
        f"when the action was done. {prompts.UPPER_BOUND}"
    )
    plots = [plot("Lead time by source, with 95% intervals, which may run off the axis.", chart)]
    table = Table(("Action", *prompts.HEADINGS), rows)
    return Section("Lead time by action", note, [table], plots if means else [])


def _horizons(study: Study, scenario: Scenario) -> Section:
    names = sorted({name for horizon in study.by_k.values() for name in horizon.model.actions})
    rows = [
        (scenario.concept(name).label, str(k), *prompts.cells(horizon.model.actions[name]))
        for name in names
        for k, horizon in study.by_k.items()
        if name in horizon.model.actions
    ]
    note = "The model alone, looking k steps ahead, after the safety rules."
    return Section("Lead time by k", note, [Table(("Action", "k", *prompts.HEADINGS), rows, 2)])


def _sweep(study: Study, options: Options) -> Section:
    own = [point for point in study.sweep if point.k == options.k]
    rows = [(f"{point.tau:g}", *prompts.cells(point.model)) for point in own]
    stressed = [at for at, point in enumerate(own) if point.tau == options.tau]

    def chart(title: str, measure: Callable[[Foresight], float | None], shares: bool) -> Lines:
        series = {
            f"k = {k}": [
                (point.tau, value)
                for point in study.sweep
                if point.k == k and (value := measure(point.model)) is not None
            ]
            for k in study.by_k
        }
        return Lines(title, "τ", "", series, mark=options.tau, shares=shares)

    figure = plot(
        "The dashed line is the τ in use.",
        chart("Actions foreseen", lambda each: each.foreseen.value, True),
        chart("False prompts per session", lambda each: each.false_per_session.value, False),
        chart("Mean lead time (s)", lambda each: each.mean_s, False),
    )
    note = (
        f"The model alone, at k = {options.k}. A τ chosen from this table needs other sessions "
        "to be tested on."
    )
    table = Table(("τ", *prompts.HEADINGS), rows, stressed=stressed)
    return Section("The threshold τ", note, [table], [figure])


def _defibrillator(study: Study) -> Section:
    rows = [
        (
            Cell(_WHO[who]),
            *(Cell(str(n)) for n in (each.rightly, each.missed, each.wrongly, each.rightly_not)),
            estimate(each.correct, _PERCENT),
        )
        for who, each in study.defibrillator.items()
    ]
    note = (
        "Sessions in which a shock or a charge was advised or, by the team, done. One was needed "
        "if a shockable rhythm was stated, or a shock was given in an arrest of unknown rhythm. "
        "The safety rules read the same findings: they allow no shock while the rhythm is unknown, "
        "and a misheard rhythm does not show here."
    )
    headings = "Source", "Rightly", "Missed", "Wrongly", "Rightly not", "Correct"
    return Section("Defibrillator", note, [Table(headings, rows, stressed=[0])])


def _adrenaline(study: Study) -> Section:
    doses = [each.adrenaline for each in study.per_session if each.adrenaline]
    rows = [
        (
            _WHO[who],
            str(sum(counts[who] for counts in doses)),
            icc_cell(forms["ICC(2,1)"]),
            icc_cell(forms["ICC(3,k)"]),
        )
        for who, forms in study.adrenaline.items()
    ]
    note = (
        f"Doses prompted or given in {counted(len(doses), 'session')} with an arrest, against the "
        f"{sum(counts['guideline'] for counts in doses)} that the guideline calls for: the first "
        "at a non-shockable rhythm or after the guideline's number of shocks, then one every "
        f"{DOSE_EVERY_S // 60} minutes. {EQUATION_5}"
    )
    charts = [
        Agreement(_WHO[who], "Guideline", "Doses", [(d["guideline"], d[who]) for d in doses])
        for who in ("system", "team")
    ]
    plots = [plot("A dot is a session, or as many as its number says.", *charts)]
    table = Table(("Source", "Doses", "ICC(2,1)", "ICC(3,k)"), rows, stressed=[0])
    if not doses:
        return Section("Adrenaline", "Its ICC is undefined: no session holds a cardiac arrest.")
    return Section("Adrenaline", note, [table], plots)


def _sessions(study: Study) -> Section:
    raters = "guideline", "system", "team"
    rows = [
        (
            each.session,
            duration(each.duration_s),
            str(each.foreseen),
            str(each.false_prompts),
            "yes" if each.shock_needed else "no",
            "yes" if each.shock_advised["system"] else "no",
            " / ".join(str(each.adrenaline[who]) for who in raters) if each.adrenaline else NONE,
        )
        for each in study.per_session
    ]
    headings = "Session", "Length", "Foreseen", "False prompts", "Shock needed", "Shock advised"
    table = Table((*headings, "Adrenaline"), rows)
    note = "Adrenaline is in doses: the guideline's, those prompted, and the team's."
    return Section("Sessions", note, [table], in_terminal=False)
