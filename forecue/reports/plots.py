"""Charts as a figure of a report, which is drawn only when it is shown."""

from forecue.reports.charts import Chart
from forecue.reports.document import Plot


def plot(caption: str, *charts: Chart) -> Plot:
    """Return one figure with the charts side by side."""

    def svg() -> str:
        from forecue.reports.canvas import inline
        from forecue.reports.drawing import side_by_side

        return inline(lambda: side_by_side(charts))

    return Plot(caption, svg)
