"""Prints a session: its timeline, its checklist and the lead time of each advisory."""

from collections.abc import Iterator, Sequence

from rich.table import Table
from rich.text import Text

from forecue.cli.cpr import cpr_part
from forecue.cli.output import clock, console, plain, print_json, table
from forecue.procedure.charts import Chart
from forecue.procedure.summary import Action, Advisory, Allergy, Summary

_STATUS = {
    "done": ("✓", "green"),
    "ordered": ("ordered, not confirmed", "yellow"),
    "prepare": ("being prepared", "dim"),
    "negated": ("no", "dim"),
}
ADVICE_STYLE = {"prepare": "cyan", "due": "bold magenta", "risk": "yellow"}


def print_session(summary: Summary, *, as_json: bool) -> None:
    if as_json:
        print_json(summary.model_dump(mode="json"))
        return
    out = console()
    length = clock(summary.duration_s) + ("" if summary.ended else ", not ended")
    facts = summary.title, f"{summary.scenario} ({summary.guideline.upper()})", length
    out.print(f"Session {summary.session}", style="bold")
    out.print(plain(" · ".join(filter(None, facts))))
    if who := ", ".join(filter(None, (*summary.attendance.learners, summary.attendance.room))):
        out.print(plain(who))
    for line in patient_lines(summary):
        out.print(line)
    tables = _timeline(summary), _checklist(summary), *cpr_part(summary), _advisories(summary)
    for part in (*tables, *_points(summary)):
        out.print()
        out.print(part)


def allergies_line(chart: Chart, matched: Sequence[Allergy] = ()) -> str:
    listed = "; ".join(map(str, matched or chart.allergies))
    return f"Patient {chart.patient}. Recorded allergies: {listed or 'none'}"


def patient_lines(summary: Summary) -> Iterator[Text]:
    if summary.chart:
        yield Text(plain(allergies_line(summary.chart, summary.allergies)))
    if risk := summary.risk:
        yield Text.assemble(
            (plain(risk.text), ADVICE_STYLE["risk"]), (plain(f"  {risk.why}"), "dim")
        )


def describe(action: Action) -> Text:
    mark, style = _STATUS.get(action.status, ("spoken of", "dim"))
    what = plain(f"{action.label} {action.dose}" if action.dose else action.label)
    what += " (corrected)" if action.corrected else ""
    return Text(f"{mark} {what}" if action.status == "done" else f"{what}: {mark}", style)


def _timeline(summary: Summary) -> Table | str:
    rows = sorted(_moments(summary), key=lambda row: row[0])
    if not rows:
        return "No action of this scenario was heard."
    timeline = table("Timeline", "Time", "Task or advice", "Evidence or reason")
    for time_s, what, evidence in rows:
        timeline.add_row(clock(time_s), what, Text(plain(evidence), "dim"))
    return timeline


def _moments(summary: Summary) -> Iterator[tuple[float, Text, str]]:
    for action in summary.actions:
        if action.status != "mentioned":
            yield action.time_s, describe(action), action.evidence
    for advisory in summary.advisories:
        mark = "◆" if advisory.kind == "risk" else "►"
        text = Text(f"{mark} {plain(advisory.text)}", ADVICE_STYLE[advisory.kind])
        yield advisory.time_s, text, f"{advisory.source}: {advisory.why}"
    for change in summary.microphone:
        yield change.time_s, Text(f"microphone {change.state}", "red"), ""


def _checklist(summary: Summary) -> Table:
    ticked = sum(tick.time_s is not None for tick in summary.checklist)
    checklist = table(f"Checklist: {ticked} of {len(summary.checklist)} heard", "Time", "Item")
    for tick in summary.checklist:
        if tick.time_s is None:
            checklist.add_row("not heard", plain(tick.text), style="dim")
        else:
            checklist.add_row(Text(f"✓ {clock(tick.time_s)}", "green"), plain(tick.text))
    return checklist


def _advisories(summary: Summary) -> Table | str:
    issued = [each for each in summary.advisories if each.kind != "risk"]  # nothing follows a risk
    if not issued:
        return "No advice was issued."
    met = sum(advisory.lead_s is not None for advisory in issued)
    title = f"Advice: {met} of {len(issued)} followed"
    advice = table(title, "Time", "Advisory", "Source", "Lead time")
    for each in issued:
        advice.add_row(clock(each.time_s), plain(each.text), each.source, _outcome(each))
    return advice


def _points(summary: Summary) -> Iterator[Table | str]:
    if summary.debrief is None:
        return
    points = table("To discuss", "Time", "Step", "Verdict", "Why")
    for each in summary.debrief.points:
        verdict = ("critical: " if each.critical else "") + each.verdict.replace("_", " ")
        style = "yellow" if not each.certain else "bold red" if each.critical else "red"
        points.add_row(
            clock(each.time_s),
            plain(each.label),
            Text(verdict + "?" * (not each.certain), style),
            plain(each.why),
        )
    if summary.debrief.points:
        yield points
    if summary.debrief.proposal:
        yield f"Proposed grade: {summary.debrief.proposal} of 5"


def _outcome(advisory: Advisory) -> str:
    if advisory.lead_s is not None:
        return clock(advisory.lead_s)
    if advisory.until_s is None:
        return "still standing"
    how = "dismissed" if advisory.answer == "dismissed" else "withdrawn"
    return f"{how} at {clock(advisory.until_s)}"
