"""Writes a defibrillator's log."""

_EVENT = '<Event Type="{}"><ElapsedTime>PT{:.0f}M{}S</ElapsedTime><Values>{}</Values></Event>\n'


def code_stat(folder, bouts, shocks=()):
    """Return a LIFEPAK log with compressions at 120 a minute, and shocks of 200 J."""
    halves = (half for start_s, end_s in bouts for half in range(2 * start_s, 2 * end_s))
    events = [_EVENT.format("ChestCompression", *divmod(half / 2, 60), "") for half in halves]
    energy = '<Value Type="DefibEnergy">200</Value>'
    events += [_EVENT.format("Defib", *divmod(time_s, 60), energy) for time_s in shocks]
    path = folder / "CprEventLog.xml"
    path.write_text(f"<Report><Events>\n{''.join(events)}</Events></Report>")
    return path
