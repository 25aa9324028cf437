"""Joining a defibrillator's or a manikin's log to a recording."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from forecue.api.reporting import Reporter
from forecue.engine.in_memory import with_end
from forecue.errors import FileError, ForecueError
from forecue.formats.columns import Columns
from forecue.formats.devices.log import DeviceLog
from forecue.formats.devices.reading import read_device_log
from forecue.formats.devices.table import DEVICE as TABLE
from forecue.procedure.events import Input
from forecue.procedure.scenario import Scenario
from forecue.procedure.values import MAX_SESSION_S
from forecue.replay.alignment import Landmarks, is_same_shock, joined, landmarks_of, likely_shifts

_SAME_CLOCK_S = 3  # a table that fits this well was timed from the recording
_HOW = "Give the seconds to add to its times with --shift."


@dataclass(frozen=True, slots=True)
class DeviceFile:
    path: Path
    log: DeviceLog
    shift_s: float | None  # None leaves it to be worked out

    @classmethod
    def read(cls, path: Path, columns: Columns, shift_s: float | None = None) -> Self:
        """Of the recording's options, those for its columns do not apply to the log."""
        own = Columns(
            only_session=columns.only_session,
            time_format=columns.time_format,
            date_order=columns.date_order,
            decimal=columns.decimal,
        )
        log = read_device_log(path, own)
        if shift_s is not None and not 0 <= log.end_s + shift_s <= MAX_SESSION_S:
            raise ForecueError(
                f"--shift {shift_s:g} moves {path.name} out of the session. "
                f"Its last event is at {log.end_s:,.0f} s."
            )
        return cls(path, log, shift_s)

    def joined_to(self, inputs: list[Input], scenario: Scenario, reporter: Reporter) -> list[Input]:
        marks, name = landmarks_of(scenario, inputs), self.path.name
        shift_s = self.shift_s
        if shift_s is None:
            shift_s = self._shift(marks, length_s=with_end(inputs)[-1].time_s)
            reporter.inform(f"Added {shift_s:g} s to the times of {name}. --shift changes that.")
        shocks = list(self.log.reported_shocks(shift_s))
        if early := len(self.log.shocks) - len(shocks):
            reporter.warn(f"Left out {early} of the shocks in {name}, from before the recording.")
        for told in marks.shocks if self.log.shocks else ():
            if not any(is_same_shock(told, shock) for shock in shocks):
                reporter.warn(
                    f"The shock at {told.time_s:,.0f} s is not in {name}. "
                    "Check --shift, or undo the shock if it was misheard."
                )
        return joined(inputs, self.log, shift_s, marks.shocks)

    def _shift(self, marks: Landmarks, length_s: float) -> float:
        shifts = likely_shifts(self.log, marks)
        if self.log.device == TABLE:
            fits = not shifts and self.log.end_s <= length_s
            if fits or any(abs(each) <= _SAME_CLOCK_S for each in shifts):
                return 0
        if not shifts:
            cause = f"it shares no shock or bout with the recording, to set its clock by. {_HOW}"
            raise FileError(self.path, cause)
        if len(shifts) > 1:
            cause = f"it fits the recording at {shifts[0]:g} s and at {shifts[1]:g} s. {_HOW}"
            raise FileError(self.path, cause)
        return shifts[0]
