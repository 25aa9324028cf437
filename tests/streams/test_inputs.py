import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecue.packs.loading import CONTENT, load_bundled
from forecue.procedure.events import (
    ActionCorrected,
    ActionReported,
    AdvisoryAnswered,
    ClockTicked,
    CompressionsChanged,
    MicrophoneChanged,
    Options,
    SessionEnded,
    SpeechHeard,
    StartRequested,
)
from forecue.procedure.values import MAX_TEXT, Dose
from forecue.streams.inputs import (
    MAX_BYTES,
    TYPES,
    WORKER,
    Envelope,
    Received,
    RefusedError,
    decode,
    encode,
)

INPUTS = [
    SpeechHeard(time_s=0.1, text='é "💉"\n', end_s=2, speaker="Lead"),
    ActionReported(time_s=3, concept="shock", dose=Dose(amount=200, unit="J"), evidence="pads"),
    MicrophoneChanged(time_s=4, state="paused"),
    ActionCorrected(time_s=4, concept="shock", from_s=3, to_s=2),
    AdvisoryAnswered(time_s=4, concept="shock", kind="due", answer="dismissed"),
    CompressionsChanged(time_s=4, state="stopped", rate=110, depth_mm=52),
    ClockTicked(time_s=5),
    SessionEnded(time_s=6),
]


def read(body, key=b"a"):
    return decode(key, body if isinstance(body, bytes) else json.dumps(body).encode())


def whole_pack(**changes):
    pack = load_bundled("anaphylaxis").model_dump(mode="json")
    return {"type": "start", "scenario": pack | changes}


def nested(depth, **stage):
    return {"steps": [nested(depth - 1, **stage) if depth > 1 else "oxygen"], **stage}


@pytest.mark.parametrize("message", INPUTS)
def test_an_input_arrives_as_it_was_sent(message):
    assert read(encode(message, Envelope(id="1"))) == Received("a", "1", message)


def test_a_bundled_scenario_travels_by_name_and_a_user_s_own_travels_whole():
    start = StartRequested(
        scenario=load_bundled("bradycardia", "erc"), options=Options(mode="exam")
    )
    own = start.model_copy(update={"scenario": read(whole_pack()).message.scenario})
    assert len(encode(start, Envelope())) < 300 < len(encode(own, Envelope()))
    assert [read(encode(each, Envelope())).message for each in (start, own)] == [start, own]
    assert not own.scenario.bundled


def test_a_typed_message_needs_only_its_text_or_its_concept():
    assert read({"text": "VF"}) == Received("a", None, SpeechHeard(time_s=0, text="VF"), True)
    assert read({"concept": "shock", "session": "b"}, key=None).session == "b"
    assert read({"type": "start", "scenario": "anaphylaxis"}).live


def test_a_worker_s_output_is_skipped_but_an_input_cannot_hide_behind_its_origin():
    assert read({"origin": WORKER, "event": {}, "version": 7}) is None
    assert read({"origin": WORKER, "text": "VF"}).message.text == "VF"


@pytest.mark.parametrize(
    ("body", "code", "reason"),
    [
        (b"", "malformed", "not JSON"),
        (b"[1]", "malformed", "JSON object"),
        (b'{"text": "a", "time_s": NaN}', "malformed", "not JSON"),
        (b'{"text": "\\ud800"}', "malformed", "not JSON"),
        (b'{"text":' + b"[" * 5000, "malformed", "recursion"),
        (b" " * (MAX_BYTES + 1), "oversized", "limit"),
        ({"text": "a" * (MAX_TEXT + 1)}, "oversized", "text"),
        ({"version": 2, "novel": True}, "unknown_version", "version 1"),
        ({"type": "advisory_issued"}, "invalid", "one of start, speech"),
        ({"type": ["end"]}, "invalid", "one of"),
        ({"text": "a", "tim_s": 1}, "invalid", "tim_s"),
        ({"text": "a", "time_s": 1e9}, "invalid", "time_s"),
        ({"text": "a", "id": "a\0"}, "invalid", "id"),
        ({"text": "a", "session": "b"}, "invalid", "differs from the message's key"),
        ({"type": "start", "scenario": "snakebite"}, "invalid", "anaphylaxis"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_message_is_refused_with_its_reason(body, code, reason):
    with pytest.raises(RefusedError, match=reason) as caught:
        read(body)
    assert caught.value.code == code


@pytest.mark.parametrize("key", [None, b"", b"\xff", b"a\n", b"a\0", b"a" * 201])
def test_a_message_needs_a_session_that_can_be_stored_and_printed(key):
    with pytest.raises(RefusedError, match="session"):
        read({"text": "a"}, key)


def test_a_message_cannot_name_a_file():
    with pytest.raises(RefusedError, match="bundled ones"):
        read({"type": "start", "scenario": str(CONTENT / "scenarios" / "anaphylaxis.yaml")})


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"course": nested(40)}, "nested"),
        ({"course": nested(3, times=[100, 100])}, "steps"),
        ({"checklist": [{"concept": "oxygen"}]}, "checklist.0.text"),
    ],
)
def test_a_pack_that_is_wrong_or_could_never_be_fitted_is_refused(changes, reason):
    with pytest.raises(RefusedError, match=reason):
        read(whole_pack(**changes))


FIELDS = sorted({name for kind in (Envelope, *TYPES.values()) for name in kind.model_fields})
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(
    SCALARS | st.sampled_from([*TYPES, "anaphylaxis"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=3))
def test_any_object_is_either_read_or_refused(body):
    with suppress(RefusedError):
        assert read(body).session == "a"
