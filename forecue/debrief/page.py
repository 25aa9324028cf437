"""The debrief as HTML. The console's page and the exported file share its templates."""

from jinja2 import PackageLoader
from jinja2.environment import TemplateModule
from markupsafe import Markup

from forecue.debrief import wording
from forecue.debrief.agreement import independent
from forecue.debrief.analysis import Debrief
from forecue.debrief.risk import UNSCORED, why_unscored
from forecue.debrief.timeline import leads, timeline, withheld
from forecue.modes import shows_advice
from forecue.procedure.corrections import ADDED
from forecue.procedure.cpr_targets import cpr_figures, cpr_source, shock_figures
from forecue.reports.agreement import icc_cell
from forecue.reports.document import counted
from forecue.reports.templating import html_templates

templates = html_templates(PackageLoader("forecue.debrief"))
templates.filters |= {
    "capital": wording.capital,
    "clock": wording.clock,
    "counted": counted,
    "icc_cell": icc_cell,
    "when": wording.when,
    "why_unscored": why_unscored,
}
templates.globals |= {
    "ADDED": ADDED,
    "cpr_figures": cpr_figures,
    "cpr_source": cpr_source,
    "shock_figures": shock_figures,
    "shows_advice": shows_advice,
    "BADGES": wording.BADGES,
    "QUESTIONS": wording.QUESTIONS,
    "SCORES": wording.SCORES,
    "UNSCORED": UNSCORED,
}


def body(debrief: Debrief, *, audible: bool, editable: bool) -> Markup:
    """Render all that lies below the heading. ``audible`` makes each time a button."""
    html = templates.get_template("debrief.html").render(
        debrief=debrief,
        summary=debrief.summary,
        timeline=timeline(debrief),
        leads=leads(debrief),
        withheld=withheld(debrief),
        agreement=debrief.agreement,
        compared={grade.rater: grade for grade in independent(debrief.signed)},
        audible=audible,
        editable=editable,
    )
    return Markup(html)


def parts() -> TemplateModule:
    """Return the macros that the console's own templates use too."""
    return templates.get_template("parts.html").module


def facts(debrief: Debrief) -> str:
    summary, size = debrief.summary, debrief.case.states[-1].size
    parts = (
        debrief.scenario.title if summary.title else None,
        summary.guideline.upper(),
        None if size.group == "adult" else wording.capital(str(size)),
        ", ".join(summary.attendance.learners),
        summary.attendance.room,
        wording.when(summary.started_at),
        wording.clock(debrief.case.end_s) + ("" if summary.ended else ", not ended"),
    )
    return " · ".join(filter(None, parts))
