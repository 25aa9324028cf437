"""The report of ``forecue evaluate icc``."""

from collections.abc import Mapping, Sequence

from forecue.reports.charts import Agreement, Intervals
from forecue.reports.document import NONE, Cell, Report, Section, Table, counted, estimate
from forecue.reports.plots import plot
from forecue.stats.icc import FORMS, Icc

EQUATION_5 = "The paper calls its Eq. 5 one-way, but that formula is ICC(3,k)."

_MODELS = {
    "1": "one-way random",
    "2": "two-way, absolute agreement",
    "3": "two-way, consistency",
}
_BANDS = {0.9: "excellent", 0.75: "good", 0.5: "moderate"}
_PLOTTED_RATERS = 3


def icc_cell(form: Icc) -> Cell:
    if form.value is None:
        return Cell("undefined", form.reason or "")
    cell = estimate(form)
    return Cell(cell.text, "; ".join(filter(None, (cell.detail, form.reason))))


def icc_report(name: str, ratings: Sequence[Sequence[float]], forms: Mapping[str, Icc]) -> Report:
    raters = len(ratings[0])
    rows = [
        (
            form,
            _MODELS[form[4]],
            "one rater" if form[6] == "1" else f"mean of {raters}",
            _reading(each),
            icc_cell(each),
        )
        for form, each in forms.items()
    ]
    note = (
        "The six forms of Shrout and Fleiss, with 95% intervals. ICC(2,1) asks whether one rater "
        f"can stand in for another. {EQUATION_5} It forgives a constant offset between raters. "
        "The reading spans the interval: poor is under 0.5, moderate under 0.75, good under 0.9."
    )
    chart = Intervals("", "ICC", {"ICC": forms}, marks=list(_BANDS), limits=(_left(forms), 1.02))
    defined = any(each.value is not None for each in forms.values())
    pairs = [
        Agreement("", "Rater 1", f"Rater {at + 1}", [(row[0], row[at]) for row in ratings])
        for at in range(1, min(raters, 1 + _PLOTTED_RATERS))
    ]
    return Report(
        "Agreement between raters",
        [name, counted(len(ratings), "subject"), counted(raters, "rater")],
        [
            (f"{FORMS[0]}, absolute agreement", icc_cell(forms[FORMS[0]])),
            ("ICC(3,k), the paper's Eq. 5", icc_cell(forms["ICC(3,k)"])),
        ],
        [
            Section(
                "Intraclass correlation",
                note,
                [Table(("Form", "Model", "Of", "Reading", "ICC"), rows, words=4, stressed=[0])],
                [plot("Dashed lines part the four readings.", chart)] if defined else [],
            ),
            Section(
                "Ratings",
                "Raters are numbered in the order of their columns.",
                plots=[plot("A dot is a subject. On the diagonal, two raters agree.", *pairs)],
                in_terminal=False,
            ),
        ],
    )


def _left(forms: Mapping[str, Icc]) -> float:
    """Return where the axis starts. A lower limit far below -1 would squeeze the rest."""
    values = [each.value for each in forms.values() if each.value is not None]
    return min([0, *values, *(max(each.low or 0, -1) for each in forms.values())]) - 0.05


def _reading(form: Icc) -> str:
    if form.low is None or form.high is None:
        return NONE
    ends = (
        next((word for least, word in _BANDS.items() if limit >= least), "poor")
        for limit in (form.low, form.high)
    )
    return " to ".join(dict.fromkeys(ends))
