"""LIFEPAK and LUCAS logs, as CODE-STAT exports them in ``CprEventLog.xml``."""

import re
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.devices.log import MAX_JOULES, Compression, DeviceLog, Shock, logged, number
from forecue.procedure.values import MAX_SESSION_S
from forecue.tables.elements import Element, read_elements
from forecue.tables.files import quote

_DURATION = re.compile(r"P(?:(\d+)D)?T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")
_UNITS_S = 86_400, 3600, 60, 1
_COMPRESSIONS = "ChestCompression", "DeviceCompression"


def read_code_stat(path: Path) -> DeviceLog:
    device = "LIFEPAK"
    compressions: list[Compression] = []
    shocks: list[Shock] = []
    elapsed = ""
    values: dict[str, str] = {}
    for element in read_elements(path, "Report"):
        kind, text = element.attributes.get("Type", ""), element.text.strip()
        if element.tag == "DeviceType" and text.upper().startswith("LUCAS"):
            device = "LUCAS"
        elif element.tag == "ElapsedTime":
            elapsed = text
        elif element.tag == "Value":
            values[kind] = text
        elif element.tag == "Event":
            kept = values.get("DeletedByUser") != "Yes"
            if kept and kind in _COMPRESSIONS:
                compressions.append(Compression(_seconds(path, element, elapsed)))
            elif kept and kind == "Defib":
                energy = values.get("DefibEnergy") or 0
                joules = number(path, "DefibEnergy", energy, MAX_JOULES, line=element.line)
                shocks.append(Shock(_seconds(path, element, elapsed), joules))
            elapsed, values = "", {}
    return logged(device, compressions, shocks)


def _seconds(path: Path, event: Element, elapsed: str) -> float:
    if parts := _DURATION.fullmatch(elapsed):
        time_s = sum(float(n) * s for n, s in zip(parts.groups("0"), _UNITS_S, strict=True))
        if time_s < MAX_SESSION_S - 1:
            return time_s
    cause = f"ElapsedTime is {quote(elapsed)}, not a time such as PT2M5.1S. Export the log again."
    raise FileError(path, cause, line=event.line)
