"""A session's CPR against the guidelines' targets, in the words that the debrief uses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from forecue.procedure.cpr import Cpr, ShockPause
from forecue.procedure.values import Guideline

LEAST_FRACTION = 0.6
RATE = 100, 120  # a minute
ADULT_DEPTH_MM = 50, 60
MOST_PAUSE_S = 10
ERC_SHOCK_PAUSE_S = 5


@dataclass(frozen=True, slots=True)
class CprFigure:
    title: str
    value: str
    target: str
    met: bool | None  # None where it is not judged
    time_s: float | None = None


def cpr_source(cpr: Cpr) -> str:
    return "the microphone" if cpr.source == "microphone" else f"the {cpr.device or 'device'} log"


def cpr_figures(cpr: Cpr, *, adult: bool = False) -> Iterator[CprFigure]:
    """Each figure is judged as it is shown, rounded. Depth is judged only in a known adult."""
    share = round(cpr.fraction, 2)
    target = f"at least {LEAST_FRACTION:.0%}"
    yield CprFigure("Compression fraction", f"{share:.0%}", target, share >= LEAST_FRACTION)
    if cpr.rate:
        yield _in_range("Rate", cpr.rate, RATE, "a minute")
    if cpr.depth_mm:
        depth = _in_range("Depth", cpr.depth_mm, ADULT_DEPTH_MM, "mm")
        yield depth if adult else replace(depth, target=f"{depth.target} in an adult", met=None)
    if pause := cpr.longest_pause:
        length_s, target = round(pause.length_s), f"at most {MOST_PAUSE_S} s"
        met = length_s <= MOST_PAUSE_S
        yield CprFigure("Longest pause", f"{length_s} s", target, met, pause.start_s)


def shock_figures(cpr: Cpr, guideline: Guideline) -> Iterator[CprFigure]:
    for number, shock in enumerate(cpr.shocks, 1):
        sides = (shock.before_s, "before"), (shock.after_s, "after")
        value = ", ".join(f"{s:.1f} s {side}" for s, side in sides if s is not None)
        target, met = _shock_target(shock, guideline)
        yield CprFigure(f"Shock {number}", value or "not measured", target, met, shock.time_s)


def _shock_target(shock: ShockPause, guideline: Guideline) -> tuple[str, bool | None]:
    before_s, after_s = shock.before_s, shock.after_s
    if guideline == "erc":
        met = (
            None if before_s is None or after_s is None else before_s + after_s < ERC_SHOCK_PAUSE_S
        )
        return f"under {ERC_SHOCK_PAUSE_S} s in all", met
    met = None if before_s is None else before_s <= MOST_PAUSE_S
    return f"at most {MOST_PAUSE_S} s before, then resume at once", met


def _in_range(title: str, value: float, limits: tuple[int, int], unit: str) -> CprFigure:
    least, most = limits
    met = least <= round(value) <= most
    return CprFigure(title, f"{value:.0f} {unit}", f"{least} to {most} {unit}", met)
