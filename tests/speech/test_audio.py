import contextlib
import random
import socket
import struct
import tracemalloc
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forecue.errors import FileError
from forecue.speech.audio import AUDIO_SUFFIXES, check_audio, read_audio
from tests.speech.sounds import RATE, noise, tone, write_wav

CODECS = {
    ".wav": "pcm_s24le",
    ".flac": "flac",
    ".mp3": "libmp3lame",
    ".opus": "libopus",
    ".m4a": "aac",
    ".aiff": "pcm_s16be",
    ".mkv": "aac",
    ".mp4": "aac",
    ".flv": "aac",
}


def encode(path, *, seconds=6, sound_from_s=0, video_s=0, rate=48_000, options=None, title=""):
    with av.open(path, "w", options=options) as container:
        container.metadata.update({"title": title} if title else {})
        if video_s:
            video = container.add_stream("mpeg4", rate=5, width=32, height=32)
        if seconds:
            audio = container.add_stream(CODECS.get(path.suffix, "aac"), rate=rate, layout="stereo")
            both = np.stack([tone(seconds, rate=rate)] * 2)
            frame = av.AudioFrame.from_ndarray(both, "fltp", "stereo")
            frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
            frame.pts = sound_from_s * rate
            container.mux([*audio.encode(frame), *audio.encode(None)])
        if video_s:
            picture = np.zeros((32, 32, 3), np.uint8)
            for _ in range(5 * video_s):
                container.mux(video.encode(av.VideoFrame.from_ndarray(picture)))
            container.mux(video.encode(None))
    return path


def read(path):
    return np.concatenate(list(read_audio(path)))


def assert_is_the_tone(samples, seconds):
    assert samples.dtype == np.float32
    assert len(samples) / RATE == pytest.approx(seconds, abs=0.15)
    assert np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples) == pytest.approx(440, abs=1)
    assert samples.std() == pytest.approx(tone(1).std(), rel=0.1)


@pytest.mark.parametrize("suffix", [*CODECS, ".ts"])
def test_every_format_gives_the_same_sound(tmp_path, suffix):
    path = encode(tmp_path / f"room{suffix}")
    assert suffix in AUDIO_SUFFIXES
    assert check_audio(path) == pytest.approx(6, abs=0.15)
    assert_is_the_tone(read(path), 6)


@settings(max_examples=25)
@given(rate=st.integers(4_000, 192_000), channels=st.integers(1, 18), data=st.data())
def test_sound_on_any_one_channel_at_any_rate_keeps_its_level(
    tmp_path_factory, rate, channels, data
):
    sound = np.zeros((rate, channels), np.float32)
    sound[:, data.draw(st.integers(0, channels - 1))] = tone(1, rate=rate)
    assert_is_the_tone(read(write_wav(tmp_path_factory.mktemp("wav") / "a.wav", sound, rate)), 1)


def test_stereo_wired_out_of_phase_does_not_cancel(tmp_path):
    path = write_wav(tmp_path / "a.wav", np.stack([tone(2), -tone(2)], axis=1))
    assert_is_the_tone(read(path), 2)


def test_two_speakers_on_their_own_channels_are_both_kept(tmp_path):
    path = write_wav(tmp_path / "a.wav", np.stack([tone(1, 300), tone(1, 700) / 4], axis=1))
    spectrum = np.abs(np.fft.rfft(read(path)))
    assert spectrum[700] / spectrum[300] == pytest.approx(1 / 4, rel=0.05)


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_a_sound_track_that_starts_late_keeps_the_videos_times(tmp_path, suffix):
    path = encode(tmp_path / f"camera{suffix}", seconds=2, sound_from_s=3, video_s=8)
    assert check_audio(path) == pytest.approx(8, abs=0.3)
    assert (np.abs(read(path)) > 0.1).argmax() / RATE == pytest.approx(3, abs=0.1)


def test_joined_mp3s_of_different_rates_are_read_to_the_end(tmp_path):
    plain = {"write_xing": "0"}
    parts = [encode(tmp_path / f"{r}.mp3", rate=r, options=plain) for r in (48_000, 32_000)]
    joined = tmp_path / "joined.mp3"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    check_audio(joined)
    assert len(read(joined)) / RATE == pytest.approx(12, abs=0.3)


def test_a_long_file_is_read_in_little_memory(tmp_path):
    path = write_wav(tmp_path / "long.wav", np.tile(tone(1), 600))
    tracemalloc.start()
    length = sum(map(len, read_audio(path)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length == 600 * RATE
    assert peak < 2_000_000


@pytest.mark.parametrize("kept", [0.01, 0.5, 0.8])
@pytest.mark.parametrize("suffix", CODECS)
def test_a_cut_off_file_is_refused(tmp_path, suffix, kept):
    path = encode(tmp_path / f"room{suffix}")
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(FileError, match="cut off"):
        check_audio(path)


def test_a_cut_off_m4a_is_refused_even_with_its_index_at_the_front(tmp_path):
    path = encode(tmp_path / "room.m4a", options={"movflags": "faststart"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(FileError, match="the recording is cut off"):
        check_audio(path)


@pytest.mark.parametrize("length", [0, 0x7FFF_F000, 0x8000_0000, 0xFFFF_FFFF])
def test_a_wav_with_a_streaming_header_opens(tmp_path, length):
    path = write_wav(tmp_path / "piped.wav", tone(2))
    whole = path.read_bytes()
    size = struct.pack("<I", length)
    path.write_bytes(whole[:4] + size + whole[8:40] + size + whole[44:])
    check_audio(path)
    assert_is_the_tone(read(path), 2)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "directory"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.write_text("Notes from Tuesday\n" * 99), "not a recording"),
        (lambda path: path.write_bytes(noise(1).tobytes()), "not a recording"),
        (lambda path: write_wav(path, tone(0)), "no sound"),
        (lambda path: encode(path, seconds=0, video_s=1), "no sound track"),
    ],
)
def test_a_file_with_nothing_to_hear_gets_one_message(tmp_path, capfd, make, cause):
    make(path := tmp_path / "room.mp4")
    with pytest.raises(FileError, match=rf"room\.mp4: .*{cause}"):
        check_audio(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["list.mp3", "list.m3u8"])
@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{url}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile other.wav\n",
    ],
)
def test_a_playlist_is_never_followed(tmp_path, name, playlist):
    write_wav(tmp_path / "other.wav", tone(1))
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        (tmp_path / name).write_text(playlist.format(url=url))
        with pytest.raises(FileError, match="not a recording"):
            check_audio(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("suffix", [".wav", ".flac", ".mkv"])
def test_a_tag_that_is_not_utf8_does_not_stop_a_file_from_opening(tmp_path, suffix):
    path = encode(tmp_path / f"room{suffix}", title="Salle de rXanimation")
    content = path.read_bytes()
    assert b"rXanimation" in content
    path.write_bytes(content.replace(b"rXanimation", "réanimation".encode("latin-1")))
    assert check_audio(path) == pytest.approx(6, abs=0.15)
    assert_is_the_tone(read(path), 6)


def test_a_rate_that_would_resample_to_gigabytes_is_refused(tmp_path):
    path = write_wav(tmp_path / "slow.wav", tone(1))
    content = bytearray(path.read_bytes())
    struct.pack_into("<II", content, 24, 1, 2)
    path.write_bytes(content)
    with pytest.raises(FileError, match="1 Hz, is too low"):
        check_audio(path)


def test_a_small_file_cannot_ask_for_days_of_silence(tmp_path):
    with pytest.raises(FileError, match="stops for over an hour"):
        read(encode(tmp_path / "late.mkv", seconds=1, sound_from_s=40_000, video_s=1))


@pytest.mark.parametrize("suffix", [*CODECS, ".ts"])
def test_a_damaged_recording_is_read_or_refused_but_never_crashes(tmp_path, suffix):
    path, chance = encode(tmp_path / f"room{suffix}", seconds=1), random.Random(0)
    whole = path.read_bytes()
    for _ in range(12):
        content = bytearray(whole)
        for _ in range(3):
            near = chance.choice([100, 1000, len(content)])  # headers matter most
            content[chance.randrange(near) * chance.choice([1, -1])] = chance.randrange(256)
        path.write_bytes(content)
        with contextlib.suppress(FileError):
            check_audio(path)
            assert all(np.isfinite(block).all() for block in read_audio(path))
