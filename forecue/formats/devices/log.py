"""What a device logged, on its own clock, and the same as a session's inputs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from forecue.errors import FileError
from forecue.procedure.cpr import LONGEST_PAUSE_S, Bout
from forecue.procedure.events import ActionReported, CompressionsChanged
from forecue.procedure.values import MAX_SESSION_S, Dose
from forecue.tables.files import quote

MAX_RATE = 300
MAX_JOULES = 1000
MAX_DEPTH_MM = 200

_LONGEST_INTERVAL_S = 1.5  # between the compressions of one bout
_LEAST_COMPRESSIONS = 3
_STRAY_S = 5  # so short a bout, far from any other, is a patient being moved


class Compression(NamedTuple):
    time_s: float
    depth_mm: float | None = None


class Shock(NamedTuple):
    time_s: float
    joules: float | None = None


@dataclass(frozen=True, slots=True)
class DeviceLog:
    device: str
    bouts: tuple[Bout, ...]
    shocks: tuple[Shock, ...] = ()

    @property
    def end_s(self) -> float:
        return max([*(bout.end_s for bout in self.bouts), *(s.time_s for s in self.shocks)])

    def changes(self, shift_s: float = 0) -> Iterator[CompressionsChanged]:
        """Yield each start and stop. What the shift moves to before zero is left out."""
        for bout in self.bouts:
            start_s, end_s = (round(at + shift_s, 3) for at in (bout.start_s, bout.end_s))
            if end_s > 0:
                yield CompressionsChanged(
                    time_s=max(start_s, 0), state="started", device=self.device
                )
                yield CompressionsChanged(
                    time_s=end_s,
                    state="stopped",
                    device=self.device,
                    rate=bout.rate,
                    depth_mm=bout.depth_mm,
                )

    def reported_shocks(self, shift_s: float = 0) -> Iterator[ActionReported]:
        for time_s, joules in self.shocks:
            if (at_s := round(time_s + shift_s, 3)) >= 0:
                dose = Dose(amount=joules, unit="J") if joules else None
                evidence = f"({self.device} log)"
                yield ActionReported(time_s=at_s, concept="shock", dose=dose, evidence=evidence)


def logged(device: str, compressions: Iterable[Compression], shocks: Iterable[Shock]) -> DeviceLog:
    """Group single compressions into bouts. A record that is written twice counts once."""
    runs: list[list[Compression]] = []
    for each in sorted({each.time_s: each for each in compressions}.values()):
        if not runs or each.time_s - runs[-1][-1].time_s > _LONGEST_INTERVAL_S:
            runs.append([])
        runs[-1].append(each)
    bouts = [_bout(run) for run in runs if len(run) >= _LEAST_COMPRESSIONS]
    once = sorted({each.time_s: each for each in shocks}.values())
    return DeviceLog(device, tuple(_without_strays(bouts)), tuple(once))


def number(
    path: Path,
    name: str,
    written: object,
    most: float,
    *,
    least: float = 0,
    line: int | None = None,
) -> float:
    """Read one of a device's values. CODE-STAT writes the decimal mark of its computer."""
    try:
        if least <= (value := float(str(written).replace(",", "."))) <= most:
            return value
    except ValueError:
        pass
    shown = "missing" if written is None else quote(str(written))
    cause = f"{name} is {shown}, and must be from {least:,.0f} to {most:,.0f}. Correct it."
    raise FileError(path, cause, line=line)


def milliseconds(path: Path, name: str, written: object, line: int | None = None) -> float:
    """Return a device's time in seconds. It may be a little below zero."""
    return (
        number(path, name, written, MAX_SESSION_S * 1000 - 1000, least=-3_600_000, line=line) / 1000
    )


def _bout(run: list[Compression]) -> Bout:
    """Each compression lasts from half an interval before its time to half an interval after."""
    first_s, last_s = run[0].time_s, run[-1].time_s
    interval_s = (last_s - first_s) / (len(run) - 1)
    depths = [each.depth_mm for each in run if each.depth_mm]
    return Bout(
        start_s=round(first_s - interval_s / 2, 3),
        end_s=round(last_s + interval_s / 2, 3),
        rate=round(60 / interval_s, 1) if interval_s >= 60 / MAX_RATE else None,
        depth_mm=(round(fmean(depths), 1) or None) if depths else None,
    )


def _without_strays(bouts: list[Bout]) -> Iterator[Bout]:
    for at, bout in enumerate(bouts):
        before_s = bout.start_s - bouts[at - 1].end_s if at else inf
        after_s = bouts[at + 1].start_s - bout.end_s if at + 1 < len(bouts) else inf
        alone = min(before_s, after_s) > LONGEST_PAUSE_S
        if not (alone and bout.length_s < _STRAY_S and len(bouts) > 1):
            yield bout
