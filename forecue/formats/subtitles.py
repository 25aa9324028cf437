"""WebVTT and SRT.

Subtitle libraries skip a broken cue without a word and drop voice tags, which would lose a dose
or its speaker. This parser keeps both and names the line at fault.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

from forecue.errors import FileError
from forecue.formats.columns import Kind
from forecue.formats.entries import TimedEntry
from forecue.formats.speakers import split_name
from forecue.tables.files import quote, read_text_lines, stem_of, suffix_of, tidy

SUBTITLE_SUFFIXES = (".vtt", ".srt")
ACTIONS_HEADER = "WEBVTT forecue actions"  # players ignore what follows the first word

_TIME = r"(?:([0-9]{1,6}):)?([0-9]{1,4}):([0-5]?[0-9])(?:[.,]([0-9]{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_LIKE_TIMING = re.compile(r"\S{0,8}\d:\d\S{0,16}\s*(?:[-\u2013\u2014=]+ ?>|\u2192|-+\s*\d+:\d+:)")
_NOT_A_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:[\s:]|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:\s([^<>]*))?>")
_WORD_TIME = re.compile(r"<[0-9]+:[0-9:.]+>")
_TAG = re.compile(rf"<rt>[^<]*</rt>|</?[A-Za-z][^<>]*>|{_WORD_TIME.pattern}")
_OPEN_TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}$")
_SSA_CODE = re.compile(r"\{(?:\\|[A-Za-z]:)[^{}]*\}")
_ENTITY = re.compile(r"&#?\w{1,10};")
_HIGHLIGHT = re.compile(r"<u>|<font color")
_TOUCHING_S = 0.05
_CUT_OFF = "If the file is cut off, copy it again."


@dataclass(frozen=True, slots=True)
class _Cue:
    line: int
    start_s: float
    end_s: float
    rows: list[str] = field(default_factory=list)


def is_subtitles(lines: list[str]) -> bool:
    """Tell from a file's first lines whether it holds cues, whatever its name."""
    return any(_TIMING.fullmatch(text.strip()) for text in lines[:10])


def read_subtitles(path: Path, kind: Kind | None = None) -> Iterator[TimedEntry]:
    """Read the cues as speech, unless ``kind`` or else the header says that they are actions."""
    lines = read_text_lines(path)
    as_actions = kind == "actions" if kind else lines[0].strip() == ACTIONS_HEADER
    is_vtt = suffix_of(path) == ".vtt" or lines[0].startswith("WEBVTT")
    cues = _cues(path, lines, is_vtt)
    if not cues:
        cause = (
            "there are no cues. Each needs a line such as 00:00:01.000 --> 00:00:04.000, "
            "with its text below."
        )
        raise FileError(path, cause)
    last = " ".join(cues[-1].rows)
    if not _plain(last, is_vtt) or _OPEN_TAG.search(last):
        cause = f"the last cue has no text, or half a tag. {_CUT_OFF} Otherwise delete the cue."
        raise FileError(path, cause, line=cues[-1].line)
    session = stem_of(path)
    cues = _without_highlights(cues, is_vtt)
    for cue, rows in zip(cues, _new_rows(cues, is_vtt), strict=True):
        for speaker, markup in _turns(rows):
            if text := _plain(markup, is_vtt):
                entry = TimedEntry(cue.line, session, cue.start_s, cue.end_s, actor=speaker)
                yield entry._replace(action=text) if as_actions else entry._replace(text=text)


def _blocks(lines: list[str]) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in enumerate(lines, 1):
        if text := line.strip():
            block.append((number, text))
        # YouTube opens a cue with a line that holds one space, which does not end it.
        elif block and not (line and "-->" in block[-1][1] and any(lines[number : number + 1])):
            yield block
            block = []
    if block:
        yield block


def _cues(path: Path, lines: list[str], is_vtt: bool) -> list[_Cue]:
    cues: list[_Cue] = []
    for block in _blocks(lines):
        opening = block[0][1]
        timings = {
            at: found for at, row in enumerate(block) if (found := _TIMING.fullmatch(row[1]))
        }
        if is_vtt and _NOT_A_CUE.match(opening):
            if not timings:
                continue
            if not opening.startswith("WEBVTT"):
                cause = "a time line is inside a NOTE or STYLE. Put a blank line above the cue."
                raise FileError(path, cause, line=block[min(timings)][0])
        for at, (number, text) in enumerate(block):
            if at not in timings and _LIKE_TIMING.match(text):
                raise _broken(path, number, text)
        if not timings:
            # SRT writers let a cue run on past a blank line. A number starts the next cue.
            if is_vtt or not cues or re.fullmatch(r"[\d:.,\s-]+", opening):
                raise _broken(path, *block[1 if opening.isdigit() and len(block) > 1 else 0])
            cues[-1].rows.extend(text for _, text in block)
            continue
        if min(timings) > 1 and cues:
            raise _broken(path, *block[0])
        for at, following in pairwise([*timings, len(block)]):
            rows = [text for _, text in block[at + 1 : following]]
            if following in timings and len(rows) > 1 and rows[-1].isdigit():
                rows.pop()  # the next cue's number, where the blank line is missing
            parts = timings[at].groups("0")
            cues.append(_Cue(block[at][0], _seconds(*parts[:4]), _seconds(*parts[4:]), rows))
    return cues


def _broken(path: Path, line: int, text: str) -> FileError:
    cause = (
        f"expected a time line such as 00:00:01.000 --> 00:00:04.000, found {quote(text)}. "
        f"{_CUT_OFF} Otherwise correct or delete the line."
    )
    return FileError(path, cause, line=line)


def _seconds(*parts: str) -> float:
    hours, minutes, seconds, fraction = parts
    return float(f"{int(hours) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction}")


def _without_highlights(cues: list[_Cue], is_vtt: bool) -> list[_Cue]:
    """Make one cue of those that repeat a line to underline each word in turn, as Whisper's do.

    Where the underline does not move on, the line was said again.
    """
    merged: list[_Cue] = []
    shown, reached = "", -1
    for cue in cues:
        markup = " ".join(cue.rows)
        at = found.start() if (found := _HIGHLIGHT.search(markup)) else -1
        repeats = (text := _plain(markup, is_vtt)) == shown and bool(merged)
        touches = repeats and abs(cue.start_s - merged[-1].end_s) <= _TOUCHING_S
        if (repeats and at > reached >= 0) or (touches and (at < 0) != (reached < 0)):
            merged[-1] = replace(merged[-1], end_s=cue.end_s)
            reached = max(at, reached)
        else:
            merged.append(cue)
            shown, reached = text, at
    return merged


def _new_rows(cues: list[_Cue], is_vtt: bool) -> list[list[str]]:
    """Drop the line that rolling captions carry over from the cue before.

    In any other file a repeat was really said twice, as an order and its read-back are.
    """
    carried = [False] + [
        bool(before.rows and cue.rows)
        and abs(cue.start_s - before.end_s) <= _TOUCHING_S
        and not _WORD_TIME.search(cue.rows[0])
        and _plain(cue.rows[0], is_vtt) in _shown_last(before, is_vtt)
        for before, cue in pairwise(cues)
    ]
    scrolls = sum(len(cue.rows) > 1 for cue, carry in zip(cues, carried, strict=True) if carry)
    rolling = scrolls >= max(2, len(cues) / 4) or any(
        _WORD_TIME.search(row) for cue in cues for row in cue.rows
    )
    return [
        cue.rows[1:] if rolling and carry else cue.rows
        for cue, carry in zip(cues, carried, strict=True)
    ]


def _shown_last(cue: _Cue, is_vtt: bool) -> list[str]:
    return [text for row in cue.rows if (text := _plain(row, is_vtt))][-1:]


def _turns(rows: list[str]) -> Iterator[tuple[str, str]]:
    """Split a cue where the voice changes: at a voice tag, a name, or the dashes of a dialogue."""
    if len(rows) > 1 and all(row.startswith("- ") for row in rows):
        passages = [row[2:] for row in rows]
    elif all(map(split_name, rows)):
        passages = rows
    else:
        passages = [" ".join(rows)]
    for passage in passages:
        parts = ["", *_VOICE.split(passage)]
        for speaker, markup in zip(parts[::2], parts[1::2], strict=True):
            yield _unescape(speaker or ""), markup


def _plain(markup: str, is_vtt: bool) -> str:
    text = _TAG.sub("", re.sub(r"<br ?/?>", " ", markup))
    if not is_vtt:
        text = re.sub(r"\\[Nh]", " ", _SSA_CODE.sub("", text))
    return _unescape(text)


def _unescape(text: str) -> str:
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
