"""A report as one HTML file that needs nothing else."""

from importlib.metadata import version
from pathlib import Path

from forecue.private_files import writing
from forecue.reports.canvas import DARK, LIGHT
from forecue.reports.document import Report
from forecue.reports.templating import html_templates

_TEMPLATE = Path(__file__).with_name("report.html.j2")


def write_report(report: Report, path: Path) -> None:
    environment = html_templates()
    template = environment.from_string(_TEMPLATE.read_text(encoding="utf-8"))
    page = template.render(report=report, light=LIGHT, dark=DARK, version=version("forecue"))
    with writing(path) as file:
        file.write(page)
