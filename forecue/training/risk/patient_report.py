"""Reports of patients' risk: the score, the events that drove it, and how it grew."""

from collections import defaultdict
from collections.abc import Sequence

from forecue.models.risk.assessment import Assessment
from forecue.models.risk.explanation import Explanation
from forecue.models.risk.manifest import Manifest
from forecue.models.risk.model import RiskModel
from forecue.procedure.charts import Reason, Risk
from forecue.reports.charts import Bars, Course
from forecue.reports.document import NONE, Cell, Report, Section, Table, counted
from forecue.reports.plots import plot

RAISING, LOWERING = 10, 5  # codes shown
LISTED = 50  # patients

_RANK = "A rank is the share of matched patients without the outcome who score lower."
_NOT_CAUSES = (
    "An effect is how much lower the log-odds would be without that code. "
    "These are what the model went by, and not causes."
)


def model_facts(about: Manifest) -> list[str]:
    tested = about.tested
    interval = "" if tested.low is None else f" ({tested.low:.2f} to {tested.high:.2f})"
    kind = "synthetic patients, for demonstration only" if about.synthetic else "patients"
    facts = [
        f"Model of {about.outcome}, trained on {about.patients:,} {kind}",
        f"AUROC {tested.auroc:.2f}{interval} on {tested.patients:,} others",
    ]
    return facts + ["That is no better than chance: do not rely on it"] * ((tested.low or 0) <= 0.5)


def patient_report(found: Assessment, model: RiskModel) -> Report:
    risk, terms = found.risk, found.explanation
    title, facts = f"Patient {risk.patient}", model_facts(model.manifest)
    if terms is None:
        return Report(title, facts, [], [Section(risk.text, risk.why)])
    headlines = [
        ("Rank", Cell(_percent(risk.rank), "among matched controls")),
        ("From the knowledge graph", Cell(_percent(terms.graph_share), "of what raised it")),
    ]
    if risk.probability is not None:
        headlines.insert(0, ("Probability", Cell(f"{risk.probability:.1%}", "at that prevalence")))
    hint = " For a probability, give --prevalence." if risk.probability is None else ""
    sections = [
        Section(risk.text, _RANK + hint),
        _drivers(found, terms),
        _course(found, terms, model),
    ]
    return Report(title, facts, headlines, sections)


def ranking_report(found: Sequence[Assessment], model: RiskModel) -> Report:
    ordered = sorted(found, key=lambda f: -f.explanation.logit if f.explanation else float("inf"))
    rows = [_row(each.risk) for each in ordered[:LISTED]]
    scored = sum(each.explanation is not None for each in found)
    note = f"{counted(scored, 'patient')} scored, and {len(found) - scored:,} could not be. {_RANK}"
    if len(found) > LISTED:
        note += f" These are the first {LISTED}; --json gives all."
    table = Table(("Patient", "Why", "Rank", "Probability"), rows, words=2)
    title = f"Risk of {model.manifest.outcome}"
    return Report(title, model_facts(model.manifest), [], [Section("Highest first", note, [table])])


def _row(risk: Risk) -> list[str]:
    why = f"Cannot score. {risk.why}" if risk.cannot_score else risk.why
    probability = NONE if risk.probability is None else f"{risk.probability:.1%}"
    return [risk.patient, why, _percent(risk.rank), probability]


def _drivers(found: Assessment, terms: Explanation) -> Section:
    moved = found.drivers
    shown = [r for r in moved[:RAISING] if r.contribution > 0]
    shown += [r for r in moved[-LOWERING:] if r.contribution < 0]
    credited = terms.by_code(found.history)
    rows = [
        [r.name, r.code, f"{r.contribution:+.2f}", f"{credited[r.code][1]:+.0%}"] for r in shown
    ]
    series = {}
    for name, values in (("The event itself", terms.record), ("Its graph neighbours", terms.graph)):
        sums: dict[str, float] = defaultdict(float)
        for code, value in zip(found.history.codes, values.tolist(), strict=True):
            sums[code] += value
        series[name] = {_label(reason, shown): sums[reason.code] for reason in shown}
    chart = plot(
        "Contributions: the parts of the score that the model took from each code.",
        Bars("", "Added to the log-odds", series),
    )
    table = Table(("Event", "Code", "Effect", "Contribution rate"), rows, words=2)
    return Section("What drove it", _NOT_CAUSES, [table], [chart] if shown else [])


def _course(found: Assessment, terms: Explanation, model: RiskModel) -> Section:
    levels = dict(zip(found.history.before, terms.so_far.tolist(), strict=True))
    points = [(before - found.today, model.rank(level)) for before, level in levels.items()]
    chart = Course("", f"{model.manifest.unit.capitalize()} ago", "Rank", points)
    caption = "The rank from the events up to each time, seen from today."
    return Section("Over time", "", plots=[plot(caption, chart)], in_terminal=False)


def _label(reason: Reason, among: Sequence[Reason]) -> str:
    shared = sum(other.name == reason.name for other in among) > 1
    return f"{reason.name} ({reason.code})" if shared else reason.name


def _percent(share: float | None) -> str:
    return NONE if share is None else f"{min(share, 0.99):.0%}"
