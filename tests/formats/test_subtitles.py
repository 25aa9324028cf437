import pytest

from forecue.errors import FileError
from forecue.formats.recordings import read_recording
from tests.needs import shared_data

VTT = """WEBVTT

NOTE Give adrenaline here.
Then shock --> check.

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.500 align:start
<v.loud Team Leader>Pads <b>on</b>,
please

00:00:03.000 --> 00:00:04.000
<v Nurse>Sats &lt;90 &amp; falling</v>
"""
SRT = """1
00:00:01,000 --> 00:00:02,500
{\\an8}<i>Pads on,</i>
please

2
00:00:03,000 --> 00:00:04,000 X1:0 X2:0
Sats <90 & falling
"""
TEXTS = ["Pads on, please", "Sats <90 & falling"]


def texts(path):
    return [event.text for event in read_recording(path)]


def cues(*blocks):
    return "WEBVTT\n\n" + "\n\n".join(
        f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}" for start, end, text in blocks
    )


def test_a_cue_becomes_speech_with_its_times_and_voice(saved):
    first, second = read_recording(saved(VTT, "a.vtt"))
    assert (first.time_s, first.end_s, first.speaker) == (1, 2.5, "Team Leader")
    assert (second.time_s, second.end_s, second.speaker) == (3, 4, "Nurse")


@pytest.mark.parametrize(("text", "name"), [(VTT, "a.vtt"), (SRT, "a.SRT"), (VTT, "a.vtt.gz")])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n"])
def test_styling_notes_and_line_ends_leave_only_the_words(saved, text, name, line_end):
    assert texts(saved("\ufeff" + text.replace("\n", line_end), name)) == TEXTS


def test_a_cue_number_is_not_speech_where_the_blank_line_is_missing(saved):
    assert texts(saved(SRT.replace("\n\n", "\n"), "a.srt")) == TEXTS


def test_an_srt_cue_may_run_on_past_a_blank_line(saved):
    assert texts(saved(SRT.replace("please", "\nplease"), "a.srt")) == TEXTS


@pytest.mark.parametrize("text", ["<v A>Shock?</v><v B>No.</v>", "- Shock?\n- No."])
def test_two_voices_in_a_cue_are_two_utterances(saved, text):
    assert texts(saved(cues((1, 2, text)), "a.vtt")) == ["Shock?", "No."]


def test_cues_are_sorted_by_time_and_ties_keep_their_order(saved):
    path = saved(cues((5, 6, "z"), (1, 9, "y"), (1, 2, "x")), "a.vtt")
    assert texts(path) == ["y", "x", "z"]


def test_rolling_captions_appear_once(saved):
    rolling = cues(
        (0, 2, " \npads<00:00:01.000><c> on</c>"),
        (2, 2.01, "pads on\n "),
        (2.01, 4, "pads on\nstand<00:00:03.000><c> clear</c>"),
        (4, 4.01, "stand clear\n "),
        (4.01, 6, "stand clear\nstand<00:00:05.000><c> clear</c>"),
    )
    assert texts(saved(rolling, "a.vtt")) == ["pads on", "stand clear", "stand clear"]


def test_rolling_captions_without_word_times_appear_once(saved):
    rolling = cues((0, 1, "a"), (1, 2, "a\nb"), (2, 3, "b\nc"))
    assert texts(saved(rolling, "a.vtt")) == ["a", "b", "c"]


def test_words_that_were_said_twice_are_kept_twice(saved):
    assert texts(saved(cues((0, 1, "Clear"), (1, 2, "Clear")), "a.vtt")) == ["Clear", "Clear"]


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("3", "line 10: expected a time line"),
        ("3\n00:00:0", "line 11: expected a time line"),
        ("3\n00:00:05,000 --> 00:", "line 11: expected a time line"),
        ("3\n00:00:05,000 --> 00:00:06,000\n", "line 11: the last cue has no text"),
        ("3\n00:00:05,000 --> 00:00:06,000\nGive <font col", "line 11: .* half a tag"),
        ("3\n00:00:05,000 -> 00:00:06,000\nshock", "line 11: expected a time line"),
        ("3\n00:00:75,000 --> 00:00:76,000\nshock", "line 11: expected a time line"),
        ("3\n00:00:06,000 --> 00:00:05,000\nshock", "line 11: this ends before it starts"),
    ],
)
@pytest.mark.parametrize("name", ["a.srt", "a.vtt"])
def test_a_broken_or_cut_off_cue_is_named_by_its_line(saved, ending, cause, name):
    with pytest.raises(FileError, match=cause):
        read_recording(saved(f"{SRT}\n{ending}", name))


def test_a_cue_inside_a_note_is_neither_heard_nor_lost(saved):
    with pytest.raises(FileError, match="line 4: a time line is inside a NOTE"):
        read_recording(saved("WEBVTT\n\nNOTE\n00:01.000 --> 00:02.000\nshock\n", "a.vtt"))


def test_a_header_alone_is_refused(saved):
    with pytest.raises(FileError, match="no cues"):
        read_recording(saved("WEBVTT\n\nNOTE nothing yet\n", "a.vtt"))


def test_real_youtube_teams_and_styled_files_are_read():
    folder = shared_data("imports/subtitles")
    assert texts(folder / "youtube_auto.vtt") == ["yeah", "what", "this will happen is I'm telling"]
    assert [e.time_s for e in read_recording(folder / "teams_unpadded.vtt")] == [0, 0.21]
    styled = " ".join(texts(folder / "styled_bom.srt"))
    assert "2<3,5>1,4<6" in styled
    assert "<font" not in styled
    assert "\\an8" not in styled


def test_a_line_repeated_to_underline_each_word_appears_once(saved):
    path = cues(
        (0, 1, "<u>Stand</u> clear."),
        (1, 2, "Stand clear."),
        (2, 3, "Stand <u>clear.</u>"),
        (3, 4, "<u>Stand</u> clear."),
        (4, 5, "Stand <u>clear.</u>"),
    )
    heard = [(e.time_s, e.end_s, e.text) for e in read_recording(saved(path, "a.vtt"))]
    assert heard == [(0, 3, "Stand clear."), (3, 5, "Stand clear.")]
